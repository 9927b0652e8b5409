package dev.landfall.support.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.support.Landed;
import dev.landfall.support.Unchecked;
import dev.landfall.util.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** OneLake's Data Lake calls, on a local folder. Like OneLake, it overwrites whatever a request does not protect. */
public final class DataLake {
    private static final int PAGE = 7;

    /** Whether a clash is 412 and not 409, and whether a rename looks at its target first. Neither is documented. */
    public volatile boolean otherHabits;

    public volatile int largestPiece;

    private final Path workspace;
    private final Map<Path, TreeMap<Long, byte[]>> unflushed = new HashMap<>();
    private final Map<Path, String> tags = new HashMap<>();

    DataLake(Path workspace) {
        this.workspace = workspace;
    }

    Answer handle(Call request) throws Exception {
        if (request.header("x-ms-version") == null) {
            return Answer.error(400, "MissingRequiredHeader");
        }
        String prefix = "/" + SimulatedFabric.WORKSPACE;
        if (!request.path().startsWith(prefix)) {
            return Answer.error(404, "FilesystemNotFound");
        }
        boolean lists = request.operation().equals("list");
        String named = lists ? request.query().get("directory") : request.path().substring(prefix.length() + 1);
        if (!named.startsWith(SimulatedFabric.ITEM) && !named.startsWith(SimulatedFabric.LAKEHOUSE)) {
            return Answer.error(404, "ArtifactNotFound");
        }
        if (lists) {
            return list(request);
        }
        Path path = resolve(named);
        if (request.method().equals("PUT") && named.matches("[^/]+/(Files|Tables)/?")) {
            return Answer.error(400, "OperationNotAllowedOnThePath");
        }
        if (request.method().equals("PUT")) {
            return put(request, path);
        }
        if (!Files.exists(path)) {
            return Answer.error(404, request.method().equals("HEAD") ? "BlobNotFound" : "PathNotFound");
        }
        return switch (request.operation()) {
            case "append" -> append(request, path);
            case "flush" -> flush(request, path);
            case "read" -> read(request, Files.readAllBytes(path));
            case "head" -> Answer.of(200).with("ETag", tag(path));
            case "delete" -> delete(request, path);
            default -> throw new AssertionError("Not in the Data Lake API: " + request);
        };
    }

    private static Answer read(Call request, byte[] content) {
        if (request.header("Range") == null) {
            return new Answer(200, Map.of(), content);
        }
        String[] ends = request.header("Range").replace("bytes=", "").split("-");
        int first = Integer.parseInt(ends[0]);
        return first >= content.length
                ? Answer.error(416, "InvalidRange")
                : new Answer(
                        206,
                        Map.of(),
                        Arrays.copyOfRange(content, first, Math.min(content.length, Integer.parseInt(ends[1]) + 1)));
    }

    private Path resolve(String path) {
        assertThat(path)
                .matches("(" + SimulatedFabric.ITEM + "/Files/LandingZone|" + SimulatedFabric.LAKEHOUSE
                        + "/(Files|Tables)).*")
                .doesNotContain("//", "/../");
        return workspace.resolve(path);
    }

    String tag(Path path) {
        return tags.computeIfAbsent(path, any -> "\"0x" + UUID.randomUUID() + "\"");
    }

    private Answer put(Call request, Path path) throws Exception {
        assertThat(request.body()).isEmpty();
        Answer clash = otherHabits ? Answer.error(412, "ConditionNotMet") : Answer.error(409, "PathAlreadyExists");
        boolean clashes = Files.exists(path) && "*".equals(request.header("If-None-Match"));
        if (request.operation().equals("rename")) {
            String source = URI.create(request.header("x-ms-rename-source")).getPath();
            assertThat(request.header("x-ms-rename-source"))
                    .startsWith("/" + SimulatedFabric.WORKSPACE + "/")
                    .doesNotContain("%2F");
            Path from = resolve(source.substring(SimulatedFabric.WORKSPACE.length() + 2));
            if (!Files.exists(from) && !(otherHabits && clashes)) {
                return Answer.error(404, "SourcePathNotFound");
            }
            if (clashes) {
                return clash;
            }
            if (!Files.exists(path.getParent())) {
                return Answer.error(404, "RenameDestinationParentPathNotFound");
            }
            Files.move(from, path, StandardCopyOption.ATOMIC_MOVE);
            tags.remove(from);
        } else if (clashes) {
            return clash;
        } else if (request.operation().equals("create-directory")) {
            Files.createDirectories(path);
        } else {
            Files.createDirectories(path.getParent());
            stamp(Files.write(path, new byte[0]));
        }
        tags.remove(path);
        unflushed.remove(path);
        return Answer.of(201);
    }

    private Answer append(Call request, Path path) throws Exception {
        String md5 = Base64.getEncoder()
                .encodeToString(MessageDigest.getInstance("MD5").digest(request.body()));
        assertThat(request.header("Content-MD5")).isEqualTo(md5);
        largestPiece = Math.max(largestPiece, request.body().length);
        unflushed
                .computeIfAbsent(path, any -> new TreeMap<>())
                .put(Long.valueOf(request.query().get("position")), request.body());
        return Answer.of(202);
    }

    private Answer flush(Call request, Path path) throws IOException {
        TreeMap<Long, byte[]> pieces = unflushed.getOrDefault(path, new TreeMap<>());
        long length = Files.size(path);
        for (Map.Entry<Long, byte[]> piece : pieces.entrySet()) {
            length = piece.getKey() == length ? length + piece.getValue().length : -1;
        }
        if (length != Long.parseLong(request.query().get("position"))) {
            return Answer.error(400, "InvalidFlushPosition");
        }
        for (byte[] piece : pieces.values()) {
            Files.write(path, piece, StandardOpenOption.APPEND);
        }
        unflushed.remove(path);
        stamp(path);
        return Answer.of(200);
    }

    /** Times have whole seconds, and a rename leaves them alone. */
    private static void stamp(Path file) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().truncatedTo(ChronoUnit.SECONDS)));
    }

    private Answer delete(Call request, Path path) throws IOException {
        if (request.header("If-Match") != null && !request.header("If-Match").equals(tag(path))) {
            return Answer.error(412, "ConditionNotMet");
        }
        if (Files.isDirectory(path) && !"true".equals(request.query().get("recursive"))) {
            return Answer.error(409, "DirectoryNotEmpty");
        }
        remove(path);
        tags.keySet().removeIf(known -> known.startsWith(path));
        return Answer.of(200);
    }

    static void remove(Path tree) throws IOException {
        try (Stream<Path> paths = Files.walk(tree)) {
            paths.sorted(Comparator.reverseOrder()).forEach(each -> Unchecked.run(() -> Files.delete(each)));
        }
    }

    private Answer list(Call request) {
        assertThat(request.query()).containsEntry("resource", "filesystem").containsEntry("recursive", "false");
        Path folder = resolve(request.query().get("directory"));
        if (!Files.isDirectory(folder)) {
            return Answer.error(404, "PathNotFound");
        }
        String after = request.query().getOrDefault("continuation", "+/=").substring(3);
        List<String> names = new Landed(folder)
                .names().stream().filter(name -> name.compareTo(after) > 0).toList();
        ObjectNode page = Json.MAPPER.createObjectNode().putNull("ContinuationToken");
        page.putArray("paths")
                .addAll(names.stream()
                        .limit(PAGE)
                        .map(name -> entry(folder.resolve(name)))
                        .toList());
        Answer answer = Answer.json(200, page);
        return names.size() > PAGE ? answer.with("x-ms-continuation", "+/=" + names.get(PAGE - 1)) : answer;
    }

    private ObjectNode entry(Path path) {
        File file = path.toFile();
        ObjectNode entry = Json.MAPPER
                .createObjectNode()
                .put("name", workspace.relativize(path).toString().replace(File.separatorChar, '/'))
                .put("contentLength", "" + (file.isFile() ? file.length() : 0))
                .put(
                        "lastModified",
                        DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                Instant.ofEpochMilli(file.lastModified()).atOffset(ZoneOffset.UTC)))
                // In ticks of 100 ns since 1601.
                .put("creationTime", "" + (file.lastModified() + 11_644_473_600_000L) * 10_000)
                .put("expiryTime", "0")
                .put("etag", tag(path).replace("\"", ""));
        return file.isDirectory() ? entry.put("isDirectory", "true") : entry;
    }
}
