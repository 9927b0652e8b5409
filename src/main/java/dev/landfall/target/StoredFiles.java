package dev.landfall.target;

import dev.landfall.storage.Storage;
import java.util.List;
import java.util.Optional;

/** The pipeline's own files, in one folder of a storage. */
public record StoredFiles(Storage storage, String folder) implements PipelineFiles {
    @Override
    public List<String> list() {
        return storage.list(folder).orElse(List.of()).stream()
                .map(Storage.Item::name)
                .toList();
    }

    @Override
    public Optional<byte[]> read(String name) {
        return storage.read(Storage.join(folder, name));
    }

    @Override
    public void write(String name, byte[] content) {
        storage.publish(folder, name, draft -> storage.write(draft, content));
    }

    @Override
    public void delete(String name) {
        storage.delete(Storage.join(folder, name));
    }
}
