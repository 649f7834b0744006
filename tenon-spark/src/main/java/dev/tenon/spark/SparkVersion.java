package dev.tenon.spark;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/**
 * Checks the Spark version, since Tenon uses classes that change between minor versions. The check links no Spark
 * class.
 */
final class SparkVersion {
    static final String NEEDED = "4.3";

    private SparkVersion() {}

    /** Fails if the loader has another Spark version. {@code place} names the process in the message. */
    static void check(ClassLoader loader, String place) {
        Properties build = new Properties();
        try (InputStream file = loader.getResourceAsStream("spark-version-info.properties")) {
            if (file != null) {
                build.load(file);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        String found = build.getProperty("version");
        if (found != null && !found.startsWith(NEEDED + ".")) {
            throw new TenonException(
                    ErrorCode.CLUSTER, "Tenon needs Spark " + NEEDED + ", but " + place + " has Spark " + found);
        }
    }
}
