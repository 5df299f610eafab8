//! What saving does to the file system.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use pack_stream::{FileError, load, save};
use tempfile::tempdir;

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn kind(error: FileError, path: &Path) -> ErrorKind {
    assert!(error.to_string().starts_with(&path.display().to_string()), "{error}");
    let FileError::Io { source, .. } = error else { panic!("{error}") };
    source.kind()
}

#[test]
fn a_save_replaces_the_old_one_and_leaves_nothing_else() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("slot ø.save");
    save(&path, &vec![1u64; 99]).unwrap();
    save(&path, &2u8).unwrap();
    assert_eq!(load::<u8>(&path).unwrap(), 2);
    assert_eq!(fs::read(&path).unwrap(), pack_stream::save_to_bytes(&2u8).unwrap());
    assert_eq!(names(folder.path()), ["slot ø.save"]);
}

#[test]
fn a_value_that_is_refused_leaves_the_old_save() {
    #[derive(pack_core::Pack)]
    struct Level(#[pack(bits = 3)] u8);

    let folder = tempdir().unwrap();
    let path = folder.path().join("slot.save");
    save(&path, &Level(7)).unwrap();
    assert!(matches!(save(&path, &Level(8)), Err(FileError::Value(_))));
    assert_eq!(load::<Level>(&path).unwrap().0, 7);
}

#[test]
fn failures_name_the_path() {
    let folder = tempdir().unwrap();
    let missing = folder.path().join("no folder/slot.save");
    assert_eq!(kind(load::<u8>(&missing).unwrap_err(), &missing), ErrorKind::NotFound);
    assert_eq!(kind(save(&missing, &1u8).unwrap_err(), &missing), ErrorKind::NotFound);
    assert_eq!(kind(save(&folder, &1u8).unwrap_err(), folder.path()), ErrorKind::IsADirectory);
    assert!(names(folder.path()).is_empty());
}

#[test]
fn a_reader_always_finds_a_whole_save() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("slot.save");
    let options = pack_stream::SaveOptions::new().entropy_coding(false);
    options.save(&path, &vec![0u64; 4000]).unwrap();
    std::thread::scope(|scope| {
        let write = || (1..10).for_each(|i| options.save(&path, &vec![i as u64; 4000]).unwrap());
        let writers = [scope.spawn(write), scope.spawn(write)];
        while !writers.iter().all(|writer| writer.is_finished()) {
            assert_eq!(load::<Vec<u64>>(&path).unwrap().len(), 4000);
        }
    });
    assert_eq!(names(folder.path()), ["slot.save"]);
}

#[test]
fn a_huge_file_of_another_format_is_not_read() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("film");
    fs::File::create(&path).unwrap().set_len(64 << 20).unwrap();
    let used = allocation_counter::measure(|| {
        assert!(matches!(load::<u8>(&path), Err(FileError::OtherFormat { .. })));
    });
    assert!(used.bytes_max < 4096);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    /// Runs itself again under a limit on the size of files. Going over it fails the write, as a
    /// full disk does, or kills the process in the middle, as a crash does.
    #[test]
    fn a_full_disk_or_a_crash_leaves_the_old_save_whole() {
        const PATH: &str = "PACK_TEST_LIMITED_SAVE";
        if let Some(path) = std::env::var_os(PATH) {
            let mut noise = vec![0; 20_000];
            fastrand::Rng::with_seed(1).fill(&mut noise);
            let error = save(&path, &noise).unwrap_err();
            return assert_eq!(kind(error, path.as_ref()), ErrorKind::FileTooLarge);
        }
        for (trap, survives) in [("trap '' XFSZ;", true), ("", false)] {
            let folder = tempdir().unwrap();
            let path = folder.path().join("slot.save");
            save(&path, &vec![1u8, 2, 3]).unwrap();
            let child = Command::new("sh")
                .args(["-c", &format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" a_full_disk")])
                .arg(std::env::current_exe().unwrap())
                .env(PATH, &path)
                .output();
            assert_eq!(child.unwrap().status.success(), survives);
            assert_eq!(load::<Vec<u8>>(&path).unwrap(), [1, 2, 3]);
            assert_eq!(names(folder.path()).len(), if survives { 1 } else { 2 });
        }
    }

    /// Root may write anything, so it runs itself again as another user.
    #[test]
    fn a_file_that_only_others_may_write_is_refused() {
        const PATH: &str = "PACK_TEST_OTHERS_SAVE";
        const NOBODY: u32 = 65_534;
        if let Some(path) = std::env::var_os(PATH) {
            return assert_eq!(
                kind(save(&path, &2u8).unwrap_err(), path.as_ref()),
                ErrorKind::PermissionDenied
            );
        }
        let folder = tempdir().unwrap();
        let (path, program) = (folder.path().join("slot.save"), folder.path().join("tests"));
        save(&path, &1u8).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o464)).unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        // Another user may not reach the original. Copying in this process could leave it busy.
        assert!(
            Command::new("cp")
                .arg(std::env::current_exe().unwrap())
                .arg(&program)
                .status()
                .unwrap()
                .success()
        );
        let mut command = Command::new(program);
        if fs::metadata(&path).unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        let output = command.arg("only_others_may_write").env(PATH, &path).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
        assert_eq!(load::<u8>(&path).unwrap(), 1);
    }

    #[test]
    fn links_and_permissions_are_kept() {
        let folder = tempdir().unwrap();
        let (link, target) = (folder.path().join("latest"), folder.path().join("slot.save"));
        symlink("slot.save", &link).unwrap();
        save(&link, &1u8).unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        save(&link, &2u8).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);

        fs::set_permissions(&target, fs::Permissions::from_mode(0o444)).unwrap();
        assert_eq!(kind(save(&link, &3u8).unwrap_err(), &link), ErrorKind::PermissionDenied);
        assert_eq!(load::<u8>(&target).unwrap(), 2);
    }
}
