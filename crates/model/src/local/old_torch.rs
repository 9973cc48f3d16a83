//! The files that PyTorch wrote before 1.6, which are no zip archives. CodeBERT's is one.
//!
//! After a magic number come four pickles: a version, the system, the tensors, and the keys of
//! their storages. Each storage follows, behind its number of elements.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use candle_core::pickle::{Object, Stack, TensorInfo};
use candle_core::{Device, Tensor};

/// As a pickle.
const MAGIC: &[u8] = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.";

/// `None` for a file of another format.
pub fn read(path: &Path) -> Result<Option<HashMap<String, Tensor>>> {
    let mut file = BufReader::new(File::open(path)?);
    if !file.fill_buf()?.starts_with(MAGIC) {
        return Ok(None);
    }
    file.consume(MAGIC.len());
    let _version = next_pickle(&mut file)?;
    let _system = next_pickle(&mut file)?;
    let mut described = Vec::new();
    for (name, value) in next_pickle(&mut file)?
        .dict()
        .map_err(|_| anyhow!("it holds no tensors"))?
    {
        described.extend(value.into_tensor_info(name, Path::new(""))?);
    }
    let Object::List(keys) = next_pickle(&mut file)? else {
        bail!("it lists no storages");
    };
    let mut tensors = HashMap::new();
    for key in keys.into_iter().flat_map(Object::unicode) {
        let sharing = Vec::from_iter(
            described
                .iter()
                .filter(|tensor| tensor.path == format!("/{key}")),
        );
        let first = sharing.first().context("a storage belongs to no tensor")?;
        let storage = next_storage(&mut file, first.dtype.size_in_bytes())?;
        for tensor in sharing {
            tensors.insert(tensor.name.clone(), view(&storage, tensor)?);
        }
    }
    Ok(Some(tensors))
}

fn next_pickle(file: &mut impl BufRead) -> Result<Object> {
    let mut stack = Stack::empty();
    stack.read_loop(file)?;
    Ok(stack.finalize()?)
}

fn next_storage(file: &mut impl Read, element_bytes: usize) -> Result<Vec<u8>> {
    let mut elements = [0; 8];
    file.read_exact(&mut elements).context("it is cut short")?;
    let mut storage = Vec::new();
    let bytes = u64::from_le_bytes(elements).saturating_mul(element_bytes as u64);
    file.take(bytes).read_to_end(&mut storage)?;
    Ok(storage)
}

fn view(storage: &[u8], tensor: &TensorInfo) -> Result<Tensor> {
    let TensorInfo {
        name,
        dtype,
        layout,
        ..
    } = tensor;
    let start = layout.start_offset();
    let bytes = storage.get(start..start + layout.shape().elem_count() * dtype.size_in_bytes());
    let bytes = bytes.context("it is cut short")?;
    if layout.is_contiguous() {
        return Ok(Tensor::from_raw_buffer(
            bytes,
            *dtype,
            layout.dims(),
            &Device::Cpu,
        )?);
    }
    // Weights that were converted from TensorFlow are often stored transposed.
    let (rows, columns) = layout.shape().dims2()?;
    ensure!(layout.stride() == [1, rows], "{name} is stored with gaps");
    Ok(
        Tensor::from_raw_buffer(bytes, *dtype, &[columns, rows], &Device::Cpu)?
            .t()?
            .contiguous()?,
    )
}
