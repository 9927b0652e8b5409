package dev.landfall.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.util.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commit protocol relies on, in every storage. It works in a folder that Fabric ignores. */
abstract class StorageContract {
    private final String base = "_landfall_contract_" + UUID.randomUUID();
    private final String file = base + "/a b&c=d;é (1)";

    @TempDir
    Path local;

    private Storage storage;

    abstract Storage newStorage();

    @BeforeEach
    void createFolder() {
        storage = newStorage();
        storage.createFolder(base);
    }

    @AfterEach
    void deleteFolder() {
        storage.folderTag(base).ifPresent(tag -> storage.deleteFolder(base, tag));
    }

    @Test
    void passesTheTrialThatCheckMakes() {
        assertThat(StorageCheck.run(storage)).contains("rename");
        assertThat(storage.list("").orElseThrow()).noneMatch(item -> item.name().contains("trial"));
    }

    @Test
    void whatIsAbsentIsNoError() {
        assertThat(storage.read(file)).isEmpty();
        assertThat(storage.list(file)).isEmpty();
        assertThat(storage.folderTag(file)).isEmpty();
        assertThat(storage.download(file, local.resolve("copy"))).isFalse();
        assertThat(storage.deleteFolder(file, "\"0\"")).isFalse();
        storage.delete(file);
    }

    @Test
    void largeFileComesBackTheSame() throws IOException {
        byte[] content = new byte[9_000_001];
        new Random(1).nextBytes(content);
        storage.upload(file, Files.write(local.resolve("data"), content));
        assertThat(storage.download(file, local.resolve("copy"))).isTrue();
        assertThat(local.resolve("copy")).hasSameBinaryContentAs(local.resolve("data"));
    }

    @Test
    void readsARangeOrSaysThatTheFileIsShorter() {
        assertThat(storage.readRange(file, 0, 1)).isEmpty();
        storage.write(file, new byte[] {1, 2, 3});

        assertThat(storage.readRange(file, 1, 2)).contains(new byte[] {2, 3});
        assertThatThrownBy(() -> storage.readRange(file, 2, 2)).hasMessageContaining("is shorter");
        assertThatThrownBy(() -> storage.readRange(file, 3, 1)).hasMessageContaining("is shorter");
    }

    @Test
    void oneOfManyDraftsGetsAName() {
        for (int round = 0; round < 10; round++) {
            String name = file + round;
            IntStream.range(0, 4).forEach(rival -> storage.write(name + "_" + rival, new byte[] {(byte) rival}));

            List<Storage.Renamed> results = IntStream.range(0, 4)
                    .parallel()
                    .mapToObj(rival -> storage.renameIfFirst(name + "_" + rival, name))
                    .toList();

            assertThat(results).containsOnlyOnce(Storage.Renamed.DONE);
            assertThat(storage.read(name)).contains(new byte[] {(byte) results.indexOf(Storage.Renamed.DONE)});
        }
    }

    @Test
    void listsEveryChildAndNothingBelow() {
        IntStream.range(0, 20).forEach(size -> storage.write(base + "/f" + size, new byte[size]));
        storage.createFolder(base + "/sub/deeper");
        List<Storage.Item> items = storage.list(base).orElseThrow();
        assertThat(items)
                .hasSize(21)
                .filteredOn(item -> !item.folder())
                .allMatch(item -> item.name().equals("f" + item.bytes()));
        assertThat(items)
                .filteredOn(Storage.Item::folder)
                .map(Storage.Item::name)
                .containsExactly("sub");
    }

    @Test
    void renameNeverOverwritesAndHasOneWinner() {
        storage.write(file, new byte[] {1});
        storage.write(base + "/taken", new byte[] {2});
        assertThat(storage.rename(file, base + "/taken")).isEqualTo(Storage.Renamed.TARGET_EXISTS);
        assertThat(storage.read(base + "/taken")).contains(new byte[] {2});
        assertThat(IntStream.range(0, 8).parallel().mapToObj(rival -> storage.rename(file, file + rival)))
                .containsOnlyOnce(Storage.Renamed.DONE)
                .doesNotContain(Storage.Renamed.TARGET_EXISTS);
        assertThat(storage.rename(file, base + "/taken")).isEqualTo(Storage.Renamed.SOURCE_GONE);
    }

    @Test
    void renameIntoNowhereIsNotTakenForDone() {
        storage.write(file, new byte[] {1});
        assertThatThrownBy(() -> storage.rename(file, base + "/nowhere/a"))
                .isInstanceOf(Failure.class)
                .hasMessageMatching(".*(NotFound|no such file).*");
    }

    @Test
    void tagOutlivesChangesWithinAndNotTheFolder() {
        String folder = base + "/table";
        storage.createFolder(folder);
        storage.write(folder + "/_metadata.json", new byte[] {1});
        String tag = storage.folderTag(folder).orElseThrow();
        storage.write(folder + "/more", new byte[] {1});
        storage.createFolder(folder);
        assertThat(storage.deleteFolder(folder, tag)).isTrue();

        storage.createFolder(folder);
        assertThat(storage.deleteFolder(folder, tag)).isFalse();
        assertThat(storage.list(folder)).isPresent();
    }
}
