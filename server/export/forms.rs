//! The forms in which an upload goes into an exported game, where no server can convert it later.

use prose_lang::layout::AssetKind;

use crate::media::{self, Flaw, Quality, Shape, Support};
use crate::platform::blocking;
use crate::platform::error::Result;

pub struct Form {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

/// The form to try first, and one for the browsers that cannot use that.
type Forms = (Form, Option<Form>);

pub async fn of(kind: AssetKind, tag: &str, file: Form) -> Result<Result<Forms, Flaw>> {
    if kind == AssetKind::Images {
        return Ok(of_image(tag, file).await?.map(|form| (form, None)));
    }
    match media::shape(&file.bytes).await? {
        Ok(shape) => of_sound(file, shape).await.map(Ok),
        Err(flaw) => Ok(Err(flaw)),
    }
}

async fn of_image(tag: &str, Form { media_type, bytes }: Form) -> Result<Result<Form, Flaw>> {
    let frames = media::frames(&bytes).await?;
    Ok(blocking(|| match frames? {
        frames if frames.is_empty() => {
            Ok(Form { media_type, bytes: media::without_metadata(&bytes).ok_or(Flaw::Damaged)? })
        }
        frames => Ok(Form { media_type: media::form_data_type(tag), bytes: media::form_data(frames, tag) }),
    }))
}

async fn of_sound(file: Form, shape: Shape) -> Result<Forms> {
    let wav = |bytes| Form { media_type: "audio/wav".to_owned(), bytes };
    Ok(match blocking(|| Support::of(&file.bytes, shape)) {
        Support::Everywhere => (file, None),
        Support::UncommonWav => (wav(media::wav(&file.bytes, shape, Quality::Full).await?), None),
        // In full, it would be ten times the size of the file, for the few who need it.
        Support::Partial => {
            let fallback = wav(media::wav(&file.bytes, shape, Quality::Small).await?);
            (file, Some(fallback))
        }
    })
}
