package dev.tenon.spark;

import dev.tenon.cluster.task.Worker;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.brotli.dec.BrotliInputStream;
import scala.jdk.javaapi.CollectionConverters;

/** Gets Tenon's classes to the executors. Spark has all its other libraries. */
final class OwnCode {
    private OwnCode() {}

    /** Leaves out what spark-submit has sent. */
    static void sendJars(SparkContext spark) {
        List<String> sent = CollectionConverters.asJava(spark.listJars());
        locations()
                .filter(jar -> !spark.isLocal() && Files.isRegularFile(jar))
                .filter(jar -> sent.stream().noneMatch(url -> url.endsWith("/" + jar.getFileName())))
                .forEach(jar -> spark.addJar(jar.toUri().toString()));
    }

    /**
     * If some of the code is in no jar, the class path of all of it, which only executors on this machine can use. Classes on an
     * executor's class path cannot see the jars that are sent to it.
     */
    static Optional<String> localClassPath() {
        return locations()
                .filter(unused -> locations().anyMatch(Files::isDirectory))
                .map(Path::toString)
                .reduce((first, second) -> first + File.pathSeparator + second);
    }

    private static Stream<Path> locations() {
        return Stream.of(OwnCode.class, Worker.class, BrotliInputStream.class)
                .map(type -> URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .filter(location -> "file".equals(location.getScheme()))
                .map(Path::of)
                .distinct();
    }
}
