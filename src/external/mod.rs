//! Users' generators, references and checkers in the roles; the ICPC and testlib protocols.
