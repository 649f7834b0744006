package dev.tenon.format;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.FolderMarkers.Marker;
import dev.tenon.io.FilePaths;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An unsupported table format, such as Delta Lake, whose folders keep deleted and superseded rows beside the current
 * ones. Only its metadata tells them apart, so its data files are refused.
 */
record TableFormat(String description, Marker marker) {
    private static final List<TableFormat> MARKED = List.of(
            new TableFormat("a Delta Lake table", new Marker("_delta_log")),
            new TableFormat("a Hudi table", new Marker(".hoodie")),
            new TableFormat("a partition of a Hudi table", new Marker(".hoodie_partition_metadata")),
            new TableFormat(
                    "an Iceberg table",
                    new Marker(
                            "metadata",
                            Pattern.compile("(v\\d+|\\d+-.*)(\\.gz)?\\.metadata\\.json(\\.gz)?|version-hint\\.text"))),
            new TableFormat("a Paimon table", new Marker("snapshot", Pattern.compile("snapshot-\\d+"))));

    /** Hive pads its write ids to seven digits, which tells them from the years and dates in other folders' names. */
    private static final Pattern HIVE_ACID_FOLDER =
            Pattern.compile("/(base_\\d{7}|(delete_)?delta_\\d{7}_\\d{7}(_\\d+)?)(_v\\d+)?/");

    /** Refuses a data file of such a table. Its metadata, and any text file in its folder, can still be read. */
    static void requireNone(FolderMarkers folders, String canonicalPath) {
        Matcher acid = HIVE_ACID_FOLDER.matcher(canonicalPath);
        if (acid.find()) {
            throw refusal(canonicalPath.substring(0, acid.start()), "a Hive ACID table");
        }
        String folder = FilePaths.parent(canonicalPath);
        for (TableFormat format : MARKED) {
            Optional<String> table = folders.nearest(folder, format.marker);
            if (table.isPresent()
                    && !canonicalPath.startsWith(FilePaths.child(table.get(), format.marker.name() + "/"))
                    && !FileFormats.isNamedAsText(canonicalPath)) {
                throw refusal(table.get(), format.description);
            }
        }
    }

    private static TenonException refusal(String folder, String description) {
        return new TenonException(
                ErrorCode.UNSUPPORTED,
                "\"%s\" is %s, which is not supported: its files hold deleted and superseded rows too; export it to plain Parquet with an engine that reads it"
                        .formatted(folder, description));
    }
}
