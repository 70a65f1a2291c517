//! Debian's cloud kernel, unpacked on the host because that is slow under emulation.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use object::LittleEndian as LE;
use object::elf::{FileHeader64, PT_LOAD};
use object::read::elf::{FileHeader, ProgramHeader};

use crate::tool;

/// The physical address that x86-64 Linux is linked for.
pub(super) const LOAD_ADDRESS: usize = 16 << 20;

/// A kernel that is ready to be entered.
pub(super) struct Kernel {
    /// The contents of memory from [`LOAD_ADDRESS`] on.
    pub(super) memory: Vec<u8>,
    /// The physical address of the 32-bit PVH entry point.
    pub(super) entry: u32,
}

impl Kernel {
    /// Reads the kernel from `cache`, downloading it on first use.
    pub(super) fn load(cache: &Path) -> Result<Self> {
        let path = cache.join("vmlinux");
        if !path.exists() {
            let scratch = tempfile::tempdir_in(cache)?;
            let image = download(scratch.path())
                .context("cannot download Debian's kernel: run `apt-get update` and try again")?;
            let (packed, unpacked) = (scratch.path().join("lz4"), scratch.path().join("elf"));
            fs::write(&packed, payload(&image).context("Debian's kernel is not a bzImage")?)?;
            tool::output(
                Command::new(tool::find("lz4", "lz4")?).arg("-d").args([&packed, &unpacked]),
            )?;
            fs::rename(unpacked, &path)?;
        }
        Self::parse(&fs::read(&path)?)
            .with_context(|| format!("cannot boot {}: delete it and try again", path.display()))
    }

    fn parse(elf: &[u8]) -> Result<Self> {
        let (mut memory, mut entry) = (Vec::new(), None);
        for segment in FileHeader64::<LE>::parse(elf)?.program_headers(LE, elf)? {
            if segment.p_type(LE) == PT_LOAD {
                let start = (segment.p_paddr(LE) as usize)
                    .checked_sub(LOAD_ADDRESS)
                    .context("a segment lies below the load address")?;
                // ELF lists loadable segments in ascending order.
                memory.resize(start, 0);
                memory.extend(segment.data(LE, elf).ok().context("a segment is cut short")?);
                memory.resize(start + segment.p_memsz(LE) as usize, 0);
            }
            for note in segment.notes(LE, elf)?.into_iter().flatten() {
                let note = note?;
                if note.name() == b"Xen" && note.n_type(LE) == XEN_ELFNOTE_PHYS32_ENTRY {
                    entry = note.desc().first_chunk().copied().map(u32::from_le_bytes);
                }
            }
        }
        Ok(Self { memory, entry: entry.context("no PVH entry point")? })
    }
}

const XEN_ELFNOTE_PHYS32_ENTRY: u32 = 18;

/// Returns the bzImage of the current cloud kernel, without installing its package.
fn download(scratch: &Path) -> Result<Vec<u8>> {
    let run = |program, package, args: &[&str]| {
        let mut command = Command::new(tool::find(program, package)?);
        tool::output(command.args(args).current_dir(scratch).env("LC_ALL", "C"))
    };
    let depends = run("apt-cache", "apt", &["depends", "linux-image-cloud-amd64"])?;
    let depends = String::from_utf8(depends)?;
    let release = depends
        .lines()
        .find_map(|line| line.trim().strip_prefix("Depends: linux-image-"))
        .context("linux-image-cloud-amd64 depends on no kernel")?;
    eprintln!("Downloading Linux {release}");
    run("apt-get", "apt", &["download", &format!("linux-image-{release}")])?;
    let package = fs::read_dir(scratch)?.next().context("apt-get saved no file")??.file_name();
    run("dpkg-deb", "dpkg", &["--extract", &package.to_string_lossy(), "."])?;
    Ok(fs::read(scratch.join(format!("boot/vmlinuz-{release}")))?)
}

/// The compressed ELF file inside a bzImage. Offsets are from "The Linux/x86 Boot Protocol".
fn payload(image: &[u8]) -> Option<&[u8]> {
    let word = |at: usize| Some(u32::from_le_bytes(*image.get(at..)?.first_chunk()?) as usize);
    let setup_sectors = usize::from(*image.get(0x1f1)?);
    let start = (setup_sectors + 1) * 512 + word(0x248)?;
    // The last four bytes are the unpacked size, which is no part of the stream.
    image.get(start..start + word(0x24c)?.checked_sub(4)?)
}
