package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.memory.Spillable;
import dev.tenon.spill.SpillFile;
import dev.tenon.type.Binary;
import dev.tenon.type.JdbcTimestamp;
import dev.tenon.type.RowValue;
import dev.tenon.type.Type;
import dev.tenon.type.TypedValue;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Rows of parameters for {@link Session#executeBatch} that count against {@code memory_limit} and spill to disk. JDBC's {@code
 * addBatch} collects its rows here.
 *
 * <p>Rows are grouped into pages. A full page is reserved, and stays a list of Java objects until the memory is needed; only then
 * is it serialized. One thread adds and reads rows, and any thread may spill or close the batch.
 */
public final class ParameterBatch extends AbstractList<List<@Nullable Object>> implements AutoCloseable {
    private static final long PAGE_BYTES = 256 << 10;

    /** The estimated heap size of a boxed number or date, or of the headers of a string or a row. */
    private static final int OBJECT_BYTES = 48;

    private final MemoryAccount account;
    private final Reservation memory;
    private final SpillFile file;
    private final ResidentPages resident = new ResidentPages();

    /** The full pages, by the number of their first row. */
    private final NavigableMap<Integer, Page> pages = new TreeMap<>();

    private final List<@Nullable Object[]> lastPage = new ArrayList<>();
    private long lastPageBytes;
    private int size;

    /** The page that was read last, so that a sequential read deserializes each page once. */
    private List<@Nullable Object[]> readPage = List.of();

    private int readPageStart;

    /** An empty batch, which the caller must close. */
    public ParameterBatch(Session session) {
        account = session.engine().memory().openAccount();
        memory = account.reserve("a batch of parameters");
        file = new SpillFile(session.engine().temporaryFiles(session.settings()));
        account.register(resident);
    }

    /** Appends a row. If that fails, the batch keeps the rows that it had. */
    @Override
    public boolean add(List<@Nullable Object> values) {
        return Failures.translating(null, () -> {
            @Nullable Object[] row = values.toArray();
            long bytes = OBJECT_BYTES;
            for (int index = 0; index < row.length; index++) {
                row[index] = serializable(row[index], 0);
                bytes += estimatedBytes(row[index]);
            }
            if (lastPageBytes >= PAGE_BYTES) {
                finishPage();
            }
            lastPage.add(row);
            lastPageBytes += bytes;
            size++;
            return true;
        });
    }

    @Override
    public List<@Nullable Object> get(int index) {
        int lastPageStart = size - lastPage.size();
        if (index >= lastPageStart) {
            return Arrays.asList(lastPage.get(index - lastPageStart));
        }
        if (index < readPageStart || index >= readPageStart + readPage.size()) {
            Map.Entry<Integer, Page> entry = pages.floorEntry(Objects.checkIndex(index, size));
            readPage = Failures.translating(null, entry.getValue()::read);
            readPageStart = entry.getKey();
        }
        return Arrays.asList(readPage.get(index - readPageStart));
    }

    @Override
    public int size() {
        return size;
    }

    /** Releases the memory and the spill file. */
    @Override
    public void close() {
        account.close();
        file.close();
    }

    private void finishPage() {
        Page page = new Page(List.copyOf(lastPage), lastPageBytes);
        if (memory.tryGrow(page.bytes, resident)) {
            resident.add(page);
        } else {
            page.spill();
        }
        pages.put(size - lastPage.size(), page);
        lastPage.clear();
        lastPageBytes = 0;
    }

    /** An equivalent parameter value that can be serialized and read back without the program's classes. */
    private static @Nullable Object serializable(@Nullable Object value, int depth) {
        if (value instanceof CharSequence || value instanceof Path) {
            return value.toString();
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value != null && NestedParameters.isNested(value)) {
            return serializableNested(value, depth);
        } else if (value instanceof byte[] bytes && depth > 0) {
            return bytes.clone();
        } else if (value == null
                || value instanceof JdbcTimestamp
                || (value instanceof Serializable && value.getClass().getClassLoader() == null)) {
            return value;
        }
        throw TenonException.unsupported(
                "A parameter of class " + value.getClass().getName());
    }

    private static Object serializableNested(Object value, int depth) {
        NestedParameters.checkDepth(depth);
        if (value instanceof TypedValue typed) {
            return new TypedValue(typed.type(), serializable(typed.value(), depth));
        } else if (value instanceof Record) {
            RowValue struct = NestedParameters.struct(value);
            return new RowValue(struct.names(), serializableAll(struct.fields(), depth));
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, each) -> entries.put(serializable(key, depth + 1), serializable(each, depth + 1)));
            return entries;
        }
        List<?> elements = serializableAll(NestedParameters.elements(value), depth);
        // Only a collection can be the list of an IN.
        return value instanceof Collection ? elements : elements.toArray();
    }

    private static List<?> serializableAll(Collection<?> members, int depth) {
        return members.stream().map(member -> serializable(member, depth + 1)).toList();
    }

    private static long estimatedBytes(@Nullable Object value) {
        if (value instanceof String text) {
            return OBJECT_BYTES + (long) Character.BYTES * text.length();
        } else if (value instanceof byte[] bytes) {
            return OBJECT_BYTES + (long) bytes.length;
        } else if (value instanceof Collection<?> items) {
            return OBJECT_BYTES
                    + items.stream().mapToLong(ParameterBatch::estimatedBytes).sum();
        } else if (value instanceof Object[] items) {
            return estimatedBytes(Arrays.asList(items));
        } else if (value instanceof Map<?, ?> map) {
            return (long) OBJECT_BYTES * map.size() + estimatedBytes(map.keySet()) + estimatedBytes(map.values());
        } else if (value instanceof RowValue struct) {
            return OBJECT_BYTES + estimatedBytes(struct.fields());
        } else if (value instanceof TypedValue typed) {
            return OBJECT_BYTES + estimatedBytes(typed.value());
        }
        return value instanceof JdbcTimestamp ? 3 * OBJECT_BYTES : OBJECT_BYTES;
    }

    /** A run of rows, either in memory or as one BLOB in the spill file. */
    private final class Page {
        final long bytes;
        private @Nullable List<@Nullable Object[]> rows;
        private SpillFile.@Nullable Extent extent;

        Page(List<@Nullable Object[]> rows, long bytes) {
            this.rows = rows;
            this.bytes = bytes;
        }

        /** If the write fails, the rows stay in memory. */
        synchronized void spill() {
            ByteArrayOutputStream serialized = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(serialized)) {
                out.writeObject(requireNonNull(rows).toArray(Object[][]::new));
            } catch (IOException failure) {
                throw new TenonException(
                        ErrorCode.UNSUPPORTED, "Cannot spill a batch of parameters: " + failure, failure);
            }
            extent = file.write(Batch.of(
                    1, List.of(Vectors.of(Type.BLOB, List.of(new Binary(serialized.toByteArray()))))));
            rows = null;
        }

        synchronized List<@Nullable Object[]> read() {
            if (rows != null) {
                return rows;
            }
            Binary serialized = (Binary) requireNonNull(
                    Vectors.get(Type.BLOB, file.read(requireNonNull(extent)).column(0), 0));
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(serialized.bytes()))) {
                return Arrays.asList((Object[][]) in.readObject());
            } catch (IOException | ClassNotFoundException failure) {
                throw new TenonException(
                        ErrorCode.INPUT_OUTPUT, "Cannot read a spilled batch of parameters: " + failure, failure);
            }
        }
    }

    /** The pages that hold reserved memory, which the budget may spill, oldest first. */
    private final class ResidentPages implements Spillable {
        private final Queue<Page> queue = new ArrayDeque<>();
        private final AtomicLong queuedBytes = new AtomicLong();

        synchronized void add(Page page) {
            queue.add(page);
            queuedBytes.addAndGet(page.bytes);
        }

        @Override
        public long spillableBytes() {
            return file.isClosed() ? 0 : queuedBytes.get();
        }

        @Override
        public synchronized void spill(long bytes) {
            try {
                for (long freed = 0; freed < Math.max(1, bytes) && !queue.isEmpty(); ) {
                    queue.element().spill();
                    long pageBytes = queue.remove().bytes;
                    queuedBytes.addAndGet(-pageBytes);
                    memory.shrink(pageBytes);
                    freed += pageBytes;
                }
            } catch (TenonException failure) {
                // A batch that was closed meanwhile must not fail the statement that asked for memory.
                if (!file.isClosed()) {
                    throw failure;
                }
            }
        }
    }
}
