package dev.landfall.storage;

import dev.landfall.util.Cleanup;
import dev.landfall.util.Failure;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Tries each thing that the commit protocol asks of a storage, in a folder that Fabric ignores. */
public final class StorageCheck {
    private StorageCheck() {}

    /** Says what works, or throws at the first thing that does not. */
    public static String run(Storage storage) {
        String draft = Storage.OWN_PREFIX + "trial_" + UUID.randomUUID();
        String folder = draft + "_renamed";
        try {
            storage.createFolder(draft);
            storage.write(draft + "/a", new byte[] {1});
            storage.write(draft + "/b", new byte[] {2});
            expect(storage.rename(draft, folder) == Storage.Renamed.DONE, "rename a folder");
            expect(storage.list(folder).orElse(List.of()).size() == 2, "list what was written");
            expect(
                    storage.rename(folder + "/a", folder + "/b") == Storage.Renamed.TARGET_EXISTS,
                    "refuse to rename over a file");
            expect(storage.rename(folder + "/a", folder + "/c") == Storage.Renamed.DONE, "rename a file");
            expect(
                    storage.rename(folder + "/a", folder + "/d") == Storage.Renamed.SOURCE_GONE,
                    "refuse to rename a file twice");
            storage.replace(folder + "/c", folder + "/b");
            expect(Arrays.equals(storage.read(folder + "/b").orElse(null), new byte[] {1}), "replace a file");
            storage.createFolder(draft);
            storage.write(draft + "/a", new byte[0]);
            expect(storage.rename(draft, folder) == Storage.Renamed.TARGET_EXISTS, "refuse to rename over a folder");
            expect(
                    !storage.deleteFolder(folder, storage.folderTag(draft).orElse("")),
                    "refuse to delete a folder by another's tag");
            expect(storage.deleteFolder(folder, storage.folderTag(folder).orElse("")), "delete a folder");
            return "can write, list, rename and delete";
        } finally {
            Cleanup.quietly(() -> Stream.of(draft, folder)
                    .forEach(left -> storage.folderTag(left).ifPresent(tag -> storage.deleteFolder(left, tag))));
        }
    }

    /** What a Delta commit asks, tried below {@code parent}. */
    public static String runForCommits(Storage storage, String parent) {
        String folder = Storage.join(parent, "trial_" + UUID.randomUUID());
        String commit = folder + "/commit";
        try {
            storage.createFolder(folder);
            storage.write(folder + "/a", new byte[] {1, 2, 3});
            storage.write(folder + "/b", new byte[] {4, 5, 6});
            expect(storage.renameIfFirst(folder + "/a", commit) == Storage.Renamed.DONE, "rename a file");
            expect(
                    storage.renameIfFirst(folder + "/b", commit) == Storage.Renamed.TARGET_EXISTS,
                    "refuse to rename over a file");
            expect(Arrays.equals(storage.readRange(commit, 1, 1).orElse(null), new byte[] {2}), "read part of a file");
            expect(storage.list(folder).orElse(List.of()).size() == 2, "list what was written");
            return "can write, list, read in parts and commit";
        } finally {
            Cleanup.quietly(
                    () -> Stream.of(commit, folder + "/a", folder + "/b").forEach(storage::delete));
            Cleanup.quietly(() -> storage.folderTag(folder).ifPresent(tag -> storage.deleteFolder(folder, tag)));
        }
    }

    private static void expect(boolean worked, String ability) {
        if (!worked) {
            throw new Failure("The target did not %s, which safe commits need. Choose another landfall.target.url."
                    .formatted(ability));
        }
    }
}
