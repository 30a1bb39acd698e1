//! The bounds that the PDF library lacks: it unpacks and recurses without limit.

use std::io::Read;
use std::sync::LazyLock;

use flate2::read::ZlibDecoder;
use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document, Object, Stream, dictionary};
use regex::bytes::Regex;

use super::pdf::corrupt;
use super::{ConvertError, MAX_UNPACKED_BYTES};

const DEEPEST_NESTING: usize = 16;
/// LZW has no bounded reader here. It is obsolete, and this much cannot unpack to over 400 MB.
const LARGEST_LZW: usize = 1 << 17;
/// What drawing a form costs beyond its content, so that empty ones are not free.
const FORM_COST: usize = 256;

/// The start of a stream that loading the file unpacks.
static INDEX_STREAM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s-u)/(?:ObjStm|XRef)\b.*?stream\r?\n").expect("the pattern is valid")
});

/// How many more bytes may be unpacked.
struct Allowance(usize);

impl Allowance {
    fn spend(&mut self, bytes: usize) -> Result<(), ConvertError> {
        self.0 = self.0.checked_sub(bytes).ok_or(ConvertError::UnpacksTooLarge)?;
        Ok(())
    }

    fn inflate(&mut self, packed: &[u8]) -> Result<Vec<u8>, ConvertError> {
        let mut unpacked = Vec::new();
        // Many writers get the checksum wrong, and what came before it is still good.
        let _ = ZlibDecoder::new(packed).take(self.0 as u64 + 1).read_to_end(&mut unpacked);
        self.spend(unpacked.len())?;
        Ok(unpacked)
    }
}

/// Checks, before the file is loaded, what loading it would unpack.
pub fn check_packed(bytes: &[u8]) -> Result<(), ConvertError> {
    let mut allowance = Allowance(MAX_UNPACKED_BYTES);
    for start in INDEX_STREAM.find_iter(bytes) {
        let mut layer = allowance.inflate(&bytes[start.end()..])?;
        while !layer.is_empty() {
            layer = allowance.inflate(&layer)?;
        }
    }
    Ok(())
}

/// Unpacks every stream within the limit, and checks that drawing each page comes to an end.
pub fn prepare(document: &mut Document) -> Result<(), ConvertError> {
    let mut allowance = Allowance(MAX_UNPACKED_BYTES);
    for stream in document.objects.values_mut().flat_map(Object::as_stream_mut) {
        let content = unpack(stream, &mut allowance)?;
        stream.set_plain_content(content);
    }
    let mut allowance = Allowance(MAX_UNPACKED_BYTES);
    for page in document.page_iter() {
        let resources = inherited_resources(document, document.get_dictionary(page).ok())?;
        let parts = document.get_page_contents(page).into_iter();
        let mut content = Vec::new();
        for part in parts.flat_map(|part| document.get_object(part)?.as_stream()) {
            allowance.spend(part.content.len())?;
            content.extend(part.content.iter().chain(b"\n"));
        }
        draw(document, &content, resources, 0, &mut allowance)?;
    }
    Ok(())
}

/// Images hold no text, so they come back empty.
fn unpack(stream: &Stream, allowance: &mut Allowance) -> Result<Vec<u8>, ConvertError> {
    if stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image") {
        return Ok(Vec::new());
    }
    let mut content = stream.content.clone();
    for filter in stream.filters().unwrap_or_default() {
        content = match filter {
            b"FlateDecode" => allowance.inflate(&content)?,
            b"LZWDecode" if content.len() > LARGEST_LZW => Err(ConvertError::UnpacksTooLarge)?,
            other => {
                let layer =
                    Stream::new(dictionary! {"Filter" => Object::Name(other.into())}, content);
                let unpacked = layer.decompressed_content().unwrap_or_default();
                allowance.spend(unpacked.len())?;
                unpacked
            }
        };
    }
    Ok(content)
}

fn child<'a>(document: &'a Document, parent: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    parent.get_deref(key, document).and_then(Object::as_dict).ok()
}

fn inherited_resources<'a>(
    document: &'a Document,
    page: Option<&'a Dictionary>,
) -> Result<Option<&'a Dictionary>, ConvertError> {
    let mut ancestors = std::iter::successors(page, |node| child(document, node, b"Parent"));
    if ancestors.clone().nth(DEEPEST_NESTING).is_some() {
        return Err(ConvertError::TooDeep);
    }
    Ok(ancestors.find_map(|node| child(document, node, b"Resources")))
}

/// Follows the forms that some content draws, as reading its text will.
fn draw(
    document: &Document,
    content: &[u8],
    resources: Option<&Dictionary>,
    depth: usize,
    allowance: &mut Allowance,
) -> Result<(), ConvertError> {
    if depth > DEEPEST_NESTING {
        return Err(ConvertError::TooDeep);
    }
    let forms = resources.and_then(|resources| child(document, resources, b"XObject"));
    let Some(forms) = forms else { return Ok(()) };
    let operations = Content::decode(content).map_err(corrupt)?.operations;
    for operation in operations.iter().filter(|operation| operation.operator == "Do") {
        let name = operation.operands.first().and_then(|name| name.as_name().ok());
        if let Some(Ok(Object::Stream(form))) = name.map(|name| forms.get_deref(name, document)) {
            let resources = child(document, &form.dict, b"Resources").or(resources);
            allowance.spend(form.content.len() + FORM_COST)?;
            draw(document, &form.content, resources, depth + 1, allowance)?;
        }
    }
    Ok(())
}
