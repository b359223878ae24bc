//! Gets the XML text out of a file, whether it is zipped or bare, and into a zipped one.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{Cursor, Read, Write};

use sandtable_model::{Decoded, decode};

use super::error::ImportError;

const MOST_XML_BYTES: u64 = 64 << 20;

/// The archive's comment. SimBionic drops it on saving, and the file is then the author's own work.
const MARK: &str = "Exported by Sandtable";

pub(crate) fn is_an_export(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK") && bytes.ends_with(MARK.as_bytes())
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Decoded, ImportError> {
    let xml =
        if bytes.starts_with(b"PK") { Cow::Owned(unzip(bytes)?) } else { Cow::Borrowed(bytes) };
    if xml.len() as u64 > MOST_XML_BYTES {
        let cause = format!("its XML is larger than {} MB", MOST_XML_BYTES >> 20);
        return Err(ImportError { cause, remedy: ImportError::SPLIT_IT });
    }
    let decoded = decode(&xml);
    if decoded.damage.is_some() || decoded.text.contains('\0') {
        return Err(ImportError {
            cause: "it is not plain text, or is UTF-16 without a byte-order mark".into(),
            remedy: "Choose a SimBionic project, or save its XML again as UTF-8.",
        });
    }
    Ok(decoded)
}

/// The entry has a fixed date and system, so that the same text gives the same bytes everywhere.
pub(super) fn pack(xml: &str) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::default())
        .system(zip::System::Unix);
    archive.set_comment(MARK)?;
    archive.start_file("project.xml", options)?;
    archive.write_all(xml.as_bytes())?;
    Ok(archive.finish()?.into_inner())
}

fn unzip(bytes: &[u8]) -> Result<Vec<u8>, ImportError> {
    let damaged = |error: &dyn std::fmt::Display| ImportError {
        cause: format!("it is a ZIP archive that cannot be unpacked ({error})"),
        remedy: "Save it again in SimBionic, or copy it again.",
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let count = archive.len();
    // Zipping a folder by hand adds the folder itself, and whatever else the system keeps there.
    let rank = |index: &usize| {
        let name = archive.by_index_raw(*index).ok()?.name().ok()?.to_lowercase();
        let name =
            name.rsplit(['/', '\\']).next().filter(|it| !it.is_empty() && !it.starts_with('.'))?;
        Some((name.ends_with(".xml") || name.ends_with(".sbj"), Reverse(*index)))
    };
    let likeliest = (0..count).max_by_key(rank);
    let entry = archive.by_index(likeliest.unwrap_or(0)).map_err(|error| damaged(&error))?;
    let mut xml = Vec::new();
    entry.take(MOST_XML_BYTES + 1).read_to_end(&mut xml).map_err(|error| damaged(&error))?;
    Ok(xml)
}
