package dev.tenon.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.format.parquet.ParquetFormat;
import dev.tenon.io.ConfinedFileStore;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.InMemoryFile;
import dev.tenon.io.InputFile;
import dev.tenon.io.LocalFileStore;
import dev.tenon.io.OutputFile;
import dev.tenon.io.SchemeRouter;
import dev.tenon.io.UrlStore;
import dev.tenon.session.Database;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Formats and stores are found as services, under any context class loader. */
class ServiceDiscoveryTest {
    @TempDir
    Path folder;

    @Test
    void aUrlIsRefusedWhereNoStoreTakesIt() {
        FileStore router = new SchemeRouter(new LocalFileStore());
        assertThatThrownBy(() -> router.find("none://a/b.csv")).hasMessageContaining("Reading from a URL");
        assertThatThrownBy(() -> router.create("none://a/b.csv")).hasMessageContaining("Writing to a URL");
        FileStore confined = new ConfinedFileStore(List.of("/"), List.of());
        assertThatThrownBy(() -> confined.find("none://a/b.csv")).hasMessageContaining("allowed_folders");
    }

    /** Loads the engine a second time. */
    @Test
    @Tag("slow")
    void aRegisteredFormatAndStoreAreUsed() throws Exception {
        Path services = Files.createDirectories(folder.resolve("classes/META-INF/services"));
        Files.writeString(services.resolve(FileFormat.class.getName()), RenamedParquet.class.getName());
        Files.writeString(services.resolve(UrlStore.class.getName()), OneFileStore.class.getName());
        List<URL> urls =
                new ArrayList<>(List.of(folder.resolve("classes").toUri().toURL()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader isolated =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
            Object rows = isolated.loadClass(RenamedParquet.class.getName())
                    .getMethod("roundTrip", String.class)
                    .invoke(null, folder + "/out");
            assertThat(rows).isEqualTo(List.of("7 1", "7 1", "8 2"));
            assertThat(folder.resolve("out/k=1/data_0.renamed")).exists();
        } finally {
            Thread.currentThread().setContextClassLoader(context);
        }
    }

    /** Serves one CSV file from memory. */
    public static final class OneFileStore implements UrlStore {
        static final String PATH = "memory://bucket/a.csv";
        private static final long serialVersionUID = 1L;
        private static final FileStore FILE = new InMemoryFile(PATH, "n,k\n8,2\n".getBytes(UTF_8));

        @Override
        public String scheme() {
            return "memory";
        }

        @Override
        public Optional<FileRef> find(String path) {
            return FILE.find(path);
        }

        @Override
        public String canonicalPath(String path) {
            return FILE.canonicalPath(path);
        }

        @Override
        public InputFile open(String path) {
            return FILE.open(path);
        }

        @Override
        public Optional<byte[]> readAll(String path) {
            return FILE.readAll(path);
        }

        @Override
        public List<FileRef> list(String folder) {
            throw new UnsupportedOperationException();
        }

        @Override
        public OutputFile create(String path) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void createFolder(String path) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void sync(String folder) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void move(String from, String to) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void delete(String path) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Optional<Lock> tryLock(String path) {
            throw new UnsupportedOperationException();
        }
    }

    /** Parquet under another name. */
    public static final class RenamedParquet implements FileFormat {
        private final FileFormat parquet = new ParquetFormat();

        public static List<String> roundTrip(String target) {
            List<String> rows = new ArrayList<>();
            try (Database database = Database.open();
                    Session session = database.openSession()) {
                session.execute("COPY (SELECT 7 AS n, 1 AS k) TO '" + target + "' (FORMAT renamed, PARTITION_BY (k))")
                        .close();
                for (String from :
                        List.of("'" + target + "'", "read_renamed('" + target + "')", "'" + OneFileStore.PATH + "'")) {
                    try (Result result = session.execute("SELECT n || ' ' || k FROM " + from)) {
                        while (result.next()) {
                            rows.add(result.getString(0));
                        }
                    }
                }
            }
            return rows;
        }

        @Override
        public String name() {
            return "renamed";
        }

        @Override
        public boolean matchesName(String path) {
            return path.endsWith(".renamed");
        }

        @Override
        public Stream<? extends FileSource> open(ReadRequest request) {
            return parquet.open(request);
        }

        @Override
        public List<String> copyFormats() {
            return List.of(name());
        }

        @Override
        public TableWriter<?> newWriter(WriteRequest request) {
            return parquet.newWriter(request);
        }
    }
}
