package dev.tenon.format;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.io.FileRef;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A file format that queries read and, optionally, COPY writes.
 *
 * <p>To add one, implement this interface and list the class in {@code META-INF/services/dev.tenon.format.FileFormat} and in
 * {@code module-info.java}. An implementation is stateless and has a public constructor without parameters. It deals with
 * single files: globs, partition folders, matching columns by name and atomic replacement are the same for all formats.
 */
public interface FileFormat {
    /** In lower case, as in {@code csv}. */
    String name();

    /** The table functions that read it. Errors name the first. */
    default List<String> tableFunctions() {
        return List.of("read_" + name());
    }

    /** Whether the path has one of the format's extensions. */
    boolean matchesName(String path);

    /** Whether a file without a known extension is of this format, by its first bytes. */
    default boolean matchesContent(FileRef file) {
        return false;
    }

    /** Whether it is plain text, in which no table format such as Delta Lake stores its data. */
    default boolean isText() {
        return false;
    }

    /** The program that wrote a file of this format, if the file names it. */
    default Optional<String> createdBy(FileRef file) {
        return Optional.empty();
    }

    /** The options of its table functions, beside those that all formats take. */
    default List<String> readOptions() {
        return List.of();
    }

    /**
     * A source for each of the files that has columns, in order; at least one. The sources of a query are all held at once, so
     * large metadata belongs in the request's cache, and the stream should open each file only when it is consumed.
     */
    Stream<? extends FileSource> open(ReadRequest request);

    /** The values of COPY's FORMAT option that it writes; none if it is read-only. */
    default List<String> copyFormats() {
        return List.of();
    }

    /** Starts one file. Called only for one of the {@link #copyFormats}. */
    default TableWriter<?> newWriter(WriteRequest request) {
        throw TenonException.unsupported("COPY to " + name().toUpperCase(Locale.ROOT));
    }

    /** The extension, with its dot, of the files that a partitioned COPY with these options writes. */
    default String extension(Map<String, String> options) {
        return "." + name();
    }
}
