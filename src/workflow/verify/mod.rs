//! Proves a problem's references and cases.
