//! The fields of a query, or of a form in either of its encodings.

use std::convert::Infallible;

use hyper::body::Bytes;

use crate::contest::{Denial, DenialKind};

const MOST_FIELDS: usize = 50;

#[derive(Default)]
pub struct Form(Vec<Field>);

pub struct Field {
    name: String,
    /// Empty unless it is a file.
    pub file_name: String,
    pub bytes: Bytes,
}

impl Form {
    pub fn of_query(encoded: &[u8]) -> Self {
        let field = |(name, value): (_, _)| Field {
            name: String::from(name),
            file_name: String::new(),
            bytes: String::from(value).into(),
        };
        Self(form_urlencoded::parse(encoded).take(MOST_FIELDS).map(field).collect())
    }

    pub async fn of_body(content_type: &str, body: Bytes) -> Result<Self, Denial> {
        let Ok(boundary) = multer::parse_boundary(content_type) else {
            return Ok(Self::of_query(&body));
        };
        let broken = |_| DenialKind::Invalid.because("the form is garbled", "send it again");
        let whole = futures_util::stream::iter([Ok::<_, Infallible>(body)]);
        let (mut parts, mut fields) = (multer::Multipart::new(whole, boundary), Vec::new());
        while let Some(part) = parts.next_field().await.map_err(broken)?
            && fields.len() < MOST_FIELDS
        {
            let [name, file_name] =
                [part.name(), part.file_name()].map(|it| it.unwrap_or_default().into());
            fields.push(Field { name, file_name, bytes: part.bytes().await.map_err(broken)? });
        }
        Ok(Self(fields))
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.0.iter().find(|field| field.name == name)
    }

    /// Empty if it is missing, or is no text.
    pub fn text(&self, name: &str) -> &str {
        self.field(name).map(Field::text).unwrap_or_default()
    }

    /// `None` where [`Self::text`] is empty.
    pub fn given(&self, name: &str) -> Option<&str> {
        Some(self.text(name)).filter(|text| !text.is_empty())
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.text(name).parse().ok()
    }

    /// A file input that was left alone is sent with no name.
    pub fn file(&self, name: &str) -> Option<&Field> {
        self.field(name).filter(|field| !field.file_name.is_empty())
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|field| (field.name.as_str(), field.text()))
    }
}

impl Field {
    fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }
}
