package dev.tenon.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The pages of the manual and their code blocks. Its {@link #main} runs their SQL, in a process of its own, since a
 * page's paths are relative to the working folder.
 */
final class Manual {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w*)\n(.*?)```");

    /** Stands in for the server that a page attaches. */
    private static final String SERVER = "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1";

    private Manual() {}

    record Block(String language, String text) {}

    static List<Path> pages(Path root) throws IOException {
        try (Stream<Path> docs = Files.list(root.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md")
                                    .map(root::resolve),
                            docs.sorted())
                    .filter(path -> path.toString().endsWith(".md"))
                    .toList();
        }
    }

    static List<Block> blocks(Path page) throws IOException {
        return BLOCK.matcher(Files.readString(page))
                .results()
                .map(block -> new Block(block.group(1), block.group(2)))
                .toList();
    }

    /** Also the folder of the page's database. */
    static String name(Path page) {
        return page.getFileName().toString().replace(".md", "");
    }

    /** Where {@link #main} writes what a block has printed. */
    static String outputFile(Path page, int block) {
        return name(page) + "." + block + ".out";
    }

    /** Runs the SQL blocks of the given pages in order, each page on a new database. It stops at the first that fails. */
    public static void main(String[] pages) throws IOException, SQLException {
        try (Connection server = DriverManager.getConnection(SERVER, "reader", System.getenv("SHOP_PASSWORD"));
                Statement statement = server.createStatement()) {
            statement.execute("CREATE TABLE orders AS SELECT x AS id, x * 10 AS total FROM SYSTEM_RANGE(101, 120)");
        }
        for (Path page : Stream.of(pages).map(Path::of).toList()) {
            List<Block> blocks = blocks(page);
            for (int index = 0; index < blocks.size(); index++) {
                if (blocks.get(index).language().equals("sql")) {
                    String sql = blocks.get(index).text().replaceAll("jdbc:[^']*", SERVER);
                    Outcome outcome = Outcome.of("--db", name(page), "-c", sql);
                    if (outcome.status() != 0) {
                        throw new AssertionError(page + ": " + outcome.err());
                    }
                    Files.writeString(Path.of(outputFile(page, index)), outcome.out());
                }
            }
        }
    }
}
