package dev.tenon.format;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.function.Environment;
import dev.tenon.function.ValueText;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file per partition, in folders named {@code key=value}. Rows arrive sorted by partition, so only a few
 * files are open at once.
 */
final class PartitionedWriter implements TableWriter<List<PartitionedWriter.Part>> {
    private final Target target;
    private final List<Field> fields;
    private final List<Integer> keys;
    private final Environment environment;
    private final FolderUpdate update;
    private final int rowsPerPiece;
    private final Map<String, TableWriter<?>> openFiles = new ConcurrentHashMap<>();
    private @Nullable String current;

    /** The file that each partition gets: its name, its columns, and the factory of its writer. */
    record Target(String fileName, int[] columns, Function<String, TableWriter<?>> writerAt) {}

    /** Rows of the partition in {@code folder} that are ready to append. */
    record Part(String folder, Runnable append) {}

    PartitionedWriter(
            FolderUpdate update,
            Target target,
            int rowsPerPiece,
            List<Field> fields,
            List<Integer> keys,
            Environment environment) {
        this.update = update;
        this.target = target;
        this.rowsPerPiece = rowsPerPiece;
        this.fields = fields;
        this.keys = keys;
        this.environment = environment;
    }

    @Override
    public int preferredRows() {
        return rowsPerPiece;
    }

    /**
     * Only the first and the last partition may continue in other calls. The files of the others are finished at once.
     */
    @Override
    public List<Part> encode(List<Batch> batches) {
        Map<String, List<Batch>> partitions = new LinkedHashMap<>();
        batches.forEach(batch -> cut(batch, partitions));
        List<Part> unfinished = new ArrayList<>();
        int left = partitions.size();
        for (Map.Entry<String, List<Batch>> partition : partitions.entrySet()) {
            String folder = partition.getKey();
            TableWriter<?> file = openFiles.computeIfAbsent(
                    folder, name -> target.writerAt().apply(update.stage(name + "/" + target.fileName())));
            Part part = new Part(folder, encode(file, partition.getValue()));
            if (--left == 0 || unfinished.isEmpty()) {
                unfinished.add(part);
            } else {
                part.append().run();
                finish(folder);
            }
        }
        return unfinished;
    }

    @Override
    public void append(List<Part> parts) {
        for (Part part : parts) {
            if (current != null && !current.equals(part.folder())) {
                finish(current);
            }
            current = part.folder();
            part.append().run();
        }
    }

    @Override
    public void commit() {
        if (current != null) {
            finish(current);
        }
        update.commit();
    }

    @Override
    public void close() {
        try (update) {
            openFiles.values().forEach(TableWriter::close);
        }
    }

    private static <P> Runnable encode(TableWriter<P> file, List<Batch> batches) {
        P encoded = file.encode(batches);
        return () -> file.append(encoded);
    }

    private void finish(String folder) {
        try (TableWriter<?> file = requireNonNull(openFiles.remove(folder))) {
            file.commit();
        }
    }

    private void cut(Batch batch, Map<String, List<Batch>> partitions) {
        List<Vector> values = keys.stream()
                .map(batch::column)
                .map(key -> key instanceof DictionaryVector ? BytesVector.of(key, Scratch.HEAP) : key)
                .toList();
        for (int first = 0, end = 0; first < batch.size(); first = end) {
            while (end < batch.size() && agree(values, first, end)) {
                end++;
            }
            partitions
                    .computeIfAbsent(folderOf(batch, first), folder -> new ArrayList<>())
                    .add(batch.project(target.columns()).slice(first, end - first, Scratch.HEAP));
        }
    }

    private static boolean agree(List<Vector> values, int one, int other) {
        for (Vector key : values) {
            if (key.isNull(one) != key.isNull(other) || (!key.isNull(one) && Keys.compare(key, one, key, other) != 0)) {
                return false;
            }
        }
        return true;
    }

    private String folderOf(Batch batch, int row) {
        return keys.stream()
                .map(key -> {
                    Field field = fields.get(key);
                    Object value = Vectors.get(field.type(), batch.column(key), row);
                    String text = value == null ? null : ValueText.format(field.type(), value, environment.timeZone());
                    return new PartitionName(field.name(), text).folder();
                })
                .collect(Collectors.joining("/"));
    }
}
