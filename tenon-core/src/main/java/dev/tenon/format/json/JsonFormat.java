package dev.tenon.format.json;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.format.FileFormat;
import dev.tenon.format.FileSource;
import dev.tenon.format.ReadRequest;
import dev.tenon.format.WriteRequest;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.text.TextCompression;
import dev.tenon.format.text.TextFile;
import dev.tenon.io.FileRef;
import dev.tenon.memory.MemoryCache;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** JSON lines and arrays of objects. Profiles are cached by file version. */
public final class JsonFormat implements FileFormat {
    private static final Pattern NAME =
            Pattern.compile(".*\\.(json|jsonl|ndjson)" + TextCompression.EXTENSIONS, Pattern.CASE_INSENSITIVE);

    private record ProfileKey(TextFile text) implements MemoryCache.PerFileKey<JsonProfile> {
        @Override
        public long retainedBytes(JsonProfile profile) {
            return text.file().retainedBytes() + profile.retainedBytes();
        }
    }

    @Override
    public String name() {
        return "json";
    }

    @Override
    public List<String> tableFunctions() {
        return List.of("read_json", "read_json_auto", "read_ndjson");
    }

    @Override
    public boolean matchesName(String path) {
        return NAME.matcher(path).matches();
    }

    @Override
    public boolean isText() {
        return true;
    }

    @Override
    public List<String> readOptions() {
        return List.of(FormatOptions.LINE_NUMBER, "encoding");
    }

    @Override
    public Stream<? extends FileSource> open(ReadRequest request) {
        String encoding = TextFile.encoding(request.options());
        JsonSchemaInference inference = new JsonSchemaInference();
        for (FileRef file : request.files()) {
            TextFile text = TextFile.of(file, encoding);
            inference.add(text, request.cache().get(new ProfileKey(text), () -> JsonProfiler.profile(text)));
        }
        return inference.sources(request).stream();
    }

    @Override
    public List<String> copyFormats() {
        return List.of(name());
    }

    @Override
    public TableWriter<?> newWriter(WriteRequest request) {
        return new JsonFileWriter(request);
    }

    @Override
    public String extension(Map<String, String> options) {
        return ".json" + TextCompression.extension(options);
    }
}
