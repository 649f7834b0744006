package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.text.TextCompression;
import dev.tenon.io.FileRef;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The registered {@link FileFormat}s, and the choice of one for a file. */
final class FileFormats {
    /** By Tenon's own class loader: the context class loader of an application server or a Spark thread may not see Tenon. */
    private static final List<FileFormat> ALL =
            ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private static final Pattern UNSUPPORTED = Pattern.compile(
            ".*\\.(xlsx?|ods|orc|avro|arrow|zip|bz2|xz)" + TextCompression.EXTENSIONS, Pattern.CASE_INSENSITIVE);

    private FileFormats() {}

    static List<String> tableFunctions() {
        return ALL.stream()
                .flatMap(format -> format.tableFunctions().stream())
                .sorted()
                .toList();
    }

    static FileFormat forFunction(String function) {
        return first(format -> format.tableFunctions().contains(function))
                .orElseThrow(() -> new TenonException(
                        ErrorCode.UNKNOWN_FUNCTION,
                        "There is no table function \"" + function + "\""
                                + NearNames.suggestion(function, tableFunctions())));
    }

    /** The format that writes a value of COPY's FORMAT option. */
    static FileFormat forCopy(String name) {
        return first(format -> format.copyFormats().contains(name)).orElseThrow(() -> {
            if (first(format -> format.name().equals(name)).isPresent()) {
                return TenonException.unsupported("COPY to " + name.toUpperCase(Locale.ROOT));
            }
            List<String> names = ALL.stream()
                    .flatMap(format -> format.copyFormats().stream())
                    .toList();
            return FormatOptions.invalid(
                    "format",
                    name,
                    String.join(", ", names.subList(0, names.size() - 1)) + " or " + names.get(names.size() - 1));
        });
    }

    /** The format of a path's extension, if any. The extension of a well-known format that is not registered is refused. */
    static Optional<FileFormat> byName(String path) {
        return first(format -> format.matchesName(path)).or(() -> {
            Matcher unsupported = UNSUPPORTED.matcher(path);
            if (unsupported.matches()) {
                throw TenonException.unsupported("The ." + unsupported.group(1) + " format of \"" + path + "\"");
            }
            return Optional.empty();
        });
    }

    static boolean isNamedAsText(String path) {
        return first(format -> format.isText() && format.matchesName(path)).isPresent();
    }

    /** By the file's name, or else by its content. */
    static FileFormat detect(FileRef file) {
        return tryDetect(file)
                .orElseThrow(() -> new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The name of \"%s\" does not tell its format; use read_csv or read_json, or a glob that leaves it out"
                                .formatted(file.path())));
    }

    static Optional<FileFormat> tryDetect(FileRef file) {
        return byName(file.path()).or(() -> byContent(file));
    }

    /** The program that wrote a file, if its format records that. */
    static Optional<String> createdBy(FileRef file) {
        return byContent(file).flatMap(format -> format.createdBy(file));
    }

    private static Optional<FileFormat> byContent(FileRef file) {
        return first(format -> format.matchesContent(file));
    }

    private static Optional<FileFormat> first(Predicate<FileFormat> test) {
        return ALL.stream().filter(test).findFirst();
    }
}
