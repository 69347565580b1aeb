//! Which element of each operand a structured op touches in each turn of its loops.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::mnemonic;
use super::structured::{operands, rank};
use crate::ir::{AffineExpr, AffineMap, AffineOp, Dims};
use crate::mlir::dialects::prelude::*;

pub struct Indexing<'a> {
    pub loops: usize,
    /// One for each operand, if the op is right.
    pub maps: Vec<Cow<'a, AffineMap>>,
}

/// The subscripts of each operand, with a letter for each loop. `D`, `H` and `W` are windows:
/// they stand for `d`, `h` or `w` times its stride, plus `z`, `y` or `x` times its dilation.
/// The loops of ops that may be given other maps are in alphabetical order.
fn subscripts(op: &str) -> Option<&'static str> {
    Some(match op {
        "dot" => "k,k,",
        "matvec" => "ik,k,i",
        "vecmat" => "k,kj,j",
        "matmul" | "quantized_matmul" => "ik,kj,ij",
        "batch_matvec" => "bik,bk,bi",
        "batch_vecmat" => "bk,bkj,bj",
        "batch_matmul" | "quantized_batch_matmul" => "bik,bkj,bij",
        "batch_reduce_matmul" => "bik,bkj,ij",
        "mmt4d" => "ikpr,jkqr,ijpq",
        "batch_mmt4d" => "bikpr,bjkqr,bijpq",
        "fill_rng_2d" => ",,,ij",
        "conv_1d" => "W,x,w",
        "conv_1d_ncw_fcw" => "ncW,fcx,nfw",
        "conv_1d_nwc_wcf" => "nWc,xcf,nwf",
        "conv_2d" => "HW,yx,hw",
        "conv_2d_nchw_fchw" => "ncHW,fcyx,nfhw",
        "conv_2d_ngchw_fgchw" => "ngcHW,fgcyx,ngfhw",
        "conv_2d_ngchw_gfchw" => "ngcHW,gfcyx,ngfhw",
        "conv_2d_nhwc_fhwc" => "nHWc,fyxc,nhwf",
        "conv_2d_nhwc_hwcf" => "nHWc,yxcf,nhwf",
        "conv_2d_nhwgc_gfhwc" => "nHWgc,gfyxc,nhwgf",
        "conv_3d" => "DHW,zyx,dhw",
        "conv_3d_ncdhw_fcdhw" => "ncDHW,fczyx,nfdhw",
        "conv_3d_ndhwc_dhwcf" => "nDHWc,zyxcf,ndhwf",
        "depthwise_conv_1d_ncw_cw" => "ncW,cx,ncw",
        "depthwise_conv_1d_nwc_wc" => "nWc,xc,nwc",
        "depthwise_conv_1d_nwc_wcm" => "nWc,xcm,nwcm",
        "depthwise_conv_2d_nchw_chw" => "ncHW,cyx,nchw",
        "depthwise_conv_2d_nhwc_hwc" => "nHWc,yxc,nhwc",
        "depthwise_conv_2d_nhwc_hwcm" => "nHWc,yxcm,nhwcm",
        "depthwise_conv_3d_ncdhw_cdhw" => "ncDHW,czyx,ncdhw",
        "depthwise_conv_3d_ndhwc_dhwc" => "nDHWc,zyxc,ndhwc",
        "depthwise_conv_3d_ndhwc_dhwcm" => "nDHWc,zyxcm,ndhwcm",
        _ => match op.strip_prefix("pooling_")?.split('_').next()? {
            "ncw" => "ncW,x,ncw",
            "nwc" => "nWc,x,nwc",
            "nchw" => "ncHW,yx,nchw",
            "nhwc" => "nHWc,yx,nhwc",
            "ndhwc" => "nDHWc,zyx,ndhwc",
            _ => return None,
        },
    })
}

/// Whether the op takes a zero point for each of its two inputs, after them.
pub fn is_quantized(op: &str) -> bool {
    op.ends_with("_q") || op.starts_with("quantized_")
}

impl<'a> Indexing<'a> {
    pub fn of(op: Op<'a>) -> Option<Self> {
        let (inputs, outputs) = operands(op);
        let output_rank = || rank(outputs.first()?.ty);
        // MLIR takes this cache on trust.
        if op.attr(super::CACHED_MAPS).is_some() {
            return None;
        }
        match mnemonic(op) {
            "generic" => Self::written(op, op.attr("iterator_types")?.length()?),
            "contract" => {
                let last = op.attr("indexing_maps")?.items()?.last()?;
                Self::written(op, last.affine_map()?.dims as usize)
            }
            "elementwise" if op.attr("indexing_maps").is_some() => {
                Self::written(op, output_rank()?)
            }
            "elementwise" | "map" => {
                Some(Self::pointwise(output_rank()?, op.operands().iter().map(|_| false)))
            }
            "matmul" | "batch_matmul" | "batch_reduce_matmul"
                if op.attr("indexing_maps").is_some() =>
            {
                Self::written(op, Self::usual(op)?.loops)
            }
            name if super::scalars::is_pointwise(name) => {
                let ranks: Option<Vec<_>> =
                    inputs.iter().chain(&outputs).map(|value| rank(value.ty)).collect();
                Some(Self::pointwise(output_rank()?, ranks?.into_iter().map(|rank| rank == 0)))
            }
            _ => Self::usual(op),
        }
    }

    fn written(op: Op<'a>, loops: usize) -> Option<Self> {
        let maps = op.attr("indexing_maps")?.items()?;
        let maps = maps.map(|map| map.affine_map().map(Cow::Borrowed)).collect::<Option<_>>()?;
        Some(Self { loops, maps })
    }

    /// Each operand is a scalar, or has a dimension for each loop.
    fn pointwise(loops: usize, are_scalars: impl Iterator<Item = bool>) -> Self {
        let dims = loops as u32;
        let map = |is_scalar| match is_scalar {
            true => AffineMap { dims, ..AffineMap::default() },
            false => AffineMap::identity(dims),
        };
        Self { loops, maps: are_scalars.map(map).map(Cow::Owned).collect() }
    }

    /// What the op's name implies.
    pub fn usual(op: Op<'a>) -> Option<Self> {
        let name = mnemonic(op);
        let subscripts = subscripts(name.strip_suffix("_q").unwrap_or(name))?;
        let mut letters: SmallVec<[u8; 24]> =
            subscripts.bytes().filter(u8::is_ascii_lowercase).collect();
        letters.sort_unstable();
        letters.dedup();
        let dim = |letter| Some(AffineExpr::Dim(letters.binary_search(&letter).ok()? as u32));
        let (strides, dilations) = (factors(op, "strides")?, factors(op, "dilations")?);
        let mut windows = strides.iter().zip(&dilations);
        let mut subscript = |letter: u8| {
            let Some(axis) = b"DHW".iter().position(|&window| window == letter) else {
                return dim(letter);
            };
            let (&stride, &dilation) = windows.next()?;
            let times = |letter, factor| {
                Some(AffineExpr::binary(AffineOp::Mul, dim(letter)?, AffineExpr::Constant(factor)))
            };
            let (start, offset) = (times(b"dhw"[axis], stride)?, times(b"zyx"[axis], dilation)?);
            Some(AffineExpr::binary(AffineOp::Add, start, offset))
        };
        let map =
            |results| Cow::Owned(AffineMap { dims: letters.len() as u32, symbols: 0, results });
        let mut maps = Vec::new();
        for operand in subscripts.split(',') {
            if maps.len() == 2 && is_quantized(name) {
                maps.resize(4, map(Vec::new()));
            }
            maps.push(map(operand.bytes().map(&mut subscript).collect::<Option<_>>()?));
        }
        Some(Self { loops: letters.len(), maps })
    }
}

/// The strides or the dilations of a convolution, which are 1 unless it says otherwise.
fn factors(op: Op<'_>, name: &str) -> Option<Dims> {
    let Some(written) = op.info?.def.attribute_index(name).and_then(|_| op.attr(name)) else {
        return Some(Dims::from_elem(1, 3));
    };
    let factors = written.integers()?;
    op.require(!factors.contains(&0), format_args!("cannot have 0 in `{name}`"))?;
    Some(factors)
}
