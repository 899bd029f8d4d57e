//! `GET /pkg/<name>`: the files that `build.rs` gathered.

use std::io::{self, Read};

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use fly_accept_encoding::{Encoding, encodings_iter};

/// A release holds each file as Brotli alone, and recodes it for a browser that needs that. The crates that do this
/// too either embed every coding or link Brotli's encoder, and would take the package over its 8 MB.
#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/pkg"]
struct Assets;

pub async fn serve(Path(name): Path<String>, request: HeaderMap) -> Response {
    let Some(file) = Assets::get(&name) else { return StatusCode::NOT_FOUND.into_response() };
    let etag = format!("W/\"{}\"", engine::text::stable_hash(file.metadata.sha256_hash()));
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, "private, no-cache"),
        (header::VARY, "accept-encoding"),
        (header::ETAG, &etag),
    ];
    if request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == etag) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    if env!("PROFILE") != "release" {
        return (headers, file.data).into_response();
    }
    let accepts = |coding: &Encoding| encodings_iter(&request).flatten().any(|(it, q)| it == Some(*coding) && q > 0.0);
    let coding = [Encoding::Brotli, Encoding::Gzip].into_iter().find(accepts);
    let coded = coding.map(|coding| [(header::CONTENT_ENCODING, coding.to_header_value())]);
    match tokio::task::spawn_blocking(move || recoded(&file.data, coding)).await {
        Ok(Ok(bytes)) => (headers, coded, bytes).into_response(),
        _ => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

fn recoded(brotli: &[u8], coding: Option<Encoding>) -> io::Result<Vec<u8>> {
    let (mut plain, mut bytes) = (brotli_decompressor::Decompressor::new(brotli, 1 << 16), Vec::new());
    match coding {
        Some(Encoding::Brotli) => return Ok(brotli.to_vec()),
        Some(_) => flate2::read::GzEncoder::new(plain, flate2::Compression::best()).read_to_end(&mut bytes)?,
        None => plain.read_to_end(&mut bytes)?,
    };
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_without_brotli_gets_the_same_file() {
        let brotli = b"\x0b\x02\x80panel\x03";
        assert_eq!(recoded(brotli, None).unwrap(), b"panel");
        let gzip = recoded(brotli, Some(Encoding::Gzip)).unwrap();
        assert_eq!(io::read_to_string(flate2::read::GzDecoder::new(&gzip[..])).unwrap(), "panel");
    }

    #[tokio::test]
    async fn a_file_is_sent_with_its_type_and_only_once() {
        for (name, kind) in
            [("app_bg.wasm", "application/wasm"), ("start.js", "text/javascript"), ("app.css", "text/css")]
        {
            let first = serve(Path(name.into()), HeaderMap::new()).await;
            assert_eq!(first.headers()[header::CONTENT_TYPE], kind);
            let known = HeaderMap::from_iter([(header::IF_NONE_MATCH, first.headers()[header::ETAG].clone())]);
            assert_eq!(serve(Path(name.into()), known).await.status(), StatusCode::NOT_MODIFIED);
        }
    }
}
