package dev.tenon.bench;

import dev.tenon.execute.join.hash.HashTableRace;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code ./bench} command. It exits with 1 when a query fails or the answers differ, and 2 on wrong usage. */
@Command(
        name = "bench",
        description = "Times Tenon beside DuckDB or Spark SQL, and checks that their answers agree.",
        sortOptions = false)
public final class Bench implements Callable<Integer> {
    enum SuiteName {
        TPCH,
        TPCDS,
        JOINS,
        HARD,
        NESTED,
        GROWTH,
        SKEW,
        ORDERS,
        STORED,
        CLUSTER,
        HASHING,
        PREPARED,
        CSV,
        LOAD,
        REMOTE,
        CLIENTS
    }

    enum Sources {
        FILES,
        TABLES,
        BOTH
    }

    @Parameters(
            paramLabel = "SUITE",
            index = "0",
            description =
                    "tpch, tpcds, joins, hard, nested, growth, skew, orders, stored, cluster, hashing, prepared, csv, load, remote or clients")
    SuiteName suiteName = SuiteName.TPCH;

    @Parameters(
            index = "1..*",
            paramLabel = "PART",
            description = "For cluster: tpch, tpcds, joins or hard (default: tpch and joins).")
    List<SuiteName> parts = new ArrayList<>();

    @Option(
            names = "--master",
            paramLabel = "URL",
            description = "For cluster: the Spark master (default: ${DEFAULT-VALUE}).")
    String master = "local-cluster[2,1,4096]";

    @Option(
            names = "--connections",
            paramLabel = "N",
            description = "For clients: connections that run joins (default: 64).")
    int connections = 64;

    @Option(names = "--seconds", paramLabel = "N", description = "For clients: the length of each phase (default: 60).")
    int seconds = 60;

    @Option(names = "--scale", paramLabel = "FACTOR", description = "Size of the data (default: 1).")
    double scale = 1;

    @Option(names = "--threads", paramLabel = "N", description = "Threads of each engine (default: all cores).")
    int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--warmups", paramLabel = "N", description = "Untimed runs of each query (default: 1).")
    int warmups = 1;

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each query (default: 5).")
    int runs = 5;

    @Option(names = "--queries", split = ",", paramLabel = "QUERY", description = "Names or numbers (default: all).")
    List<String> queryNames = new ArrayList<>();

    @Option(names = "--source", paramLabel = "SOURCE", description = "files, tables or both (the default).")
    Sources sources = Sources.BOTH;

    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            description = "The memory_limit of each engine, such as 256MB.")
    @Nullable
    String memoryLimit;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting of Tenon's, to see what it is worth.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--check", description = "Run each query once and compare the answers, without times.")
    boolean check;

    @Option(names = "--only", paramLabel = "ENGINE", description = "Run tenon or duckdb alone, for a profiler.")
    Engine.@Nullable Kind only;

    @Option(names = "--explain", description = "Print Tenon's plans instead of running the queries.")
    boolean explain;

    @Option(names = "--analyze", description = "As --explain, with what each operator did after the warm-up runs.")
    boolean analyze;

    @Option(names = "--scaling", description = "Time each engine on one thread and on --threads.")
    boolean scaling;

    @Option(names = "--first", description = "Time the first run of each query in a new JVM, beside the warm ones.")
    boolean first;

    @Option(names = "--processes", description = "Time each query as a new process of each engine's command line.")
    boolean processes;

    @Option(
            names = "--tenon",
            paramLabel = "COMMAND",
            description = "For --processes: Tenon's launcher (default: ./tenon).")
    String tenonCommand = System.getenv().getOrDefault("TENON_LAUNCHER", "tenon");

    @Option(names = "--duckdb", paramLabel = "COMMAND", description = "For --processes: DuckDB's (default: duckdb).")
    String duckDbCommand = "duckdb";

    @Option(names = "--heap", description = "Find the least heap that spills nothing, beside DuckDB's peak memory.")
    boolean heap;

    @Option(names = "--advise", description = "Print what ADVISE finds, and what enable_profile costs.")
    boolean advise;

    @Option(
            names = "--data",
            paramLabel = "FOLDER",
            defaultValue = "${env:TENON_BENCH_DATA:-bench-data}",
            description = "Where generated data is kept (default: TENON_BENCH_DATA, or bench-data).")
    Path dataRoot = Path.of("");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    CommandSpec spec = CommandSpec.create();

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, commandLine, parsed) -> {
                    commandLine.getErr().println("bench: " + failure);
                    return ExitCode.SOFTWARE;
                });
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        require(connections > 0 && seconds > 0, "--connections and --seconds must be at least 1");
        require(scale > 0 && Double.isFinite(scale), "--scale must be a number above 0");
        require(threads > 0 && runs > 0, "--threads and --runs must be at least 1");
        require(warmups >= 0, "--warmups cannot be negative");
        require(!check || only == null, "--check compares both engines, so it cannot go with --only");
        explain |= analyze;
        require(parts.isEmpty() || suiteName == SuiteName.CLUSTER, "Give one suite at a time");
        boolean passed = switch (suiteName) {
            case CLUSTER -> runOnCluster();
            case HASHING -> new HashTableRace(warmups, runs, out()).run(scale);
            case CLIENTS -> runClients();
            case GROWTH -> new Growth(threads, warmups, runs, only == null, out()).run();
            case LOAD -> new Loading(warmups, runs, out()).run();
            case REMOTE -> new RemoteJoin(warmups, runs, out()).run();
            case PREPARED -> new Latency(threads, warmups, runs, out()).prepared();
            case CSV ->
                new Latency(threads, warmups, runs, out())
                        .csv(DataSet.ensure(
                                dataRoot,
                                new TpchSuite(),
                                scale,
                                spec.commandLine().getErr()));
            default -> runQueries();
        };
        return passed ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private boolean runClients() throws IOException, SQLException, InterruptedException {
        settings.putIfAbsent("threads", Integer.toString(threads));
        if (memoryLimit != null) {
            settings.put("memory_limit", memoryLimit);
        }
        return new Clients(connections, Duration.ofSeconds(seconds), settings, out()).run();
    }

    private boolean runQueries() throws IOException, SQLException {
        Suite suite = suiteOf(suiteName);
        List<Query> queries = selectQueries(suite);
        DataSet data = DataSet.ensure(dataRoot, suite, scale, spec.commandLine().getErr());

        printConditions(suite);
        if (suiteName == SuiteName.STORED) {
            return new StoredTables(data, threads, warmups, runs, out()).run();
        }
        boolean passed = true;
        for (Source source : selectSources()) {
            if (explain) {
                printPlans(data, source, queries);
            } else if (processes) {
                passed &= raceProcesses(data, source, queries);
            } else if (first || heap) {
                out().printf("%nOn %s%n", source.description());
                Footprint footprint = new Footprint(data, source, threads, out());
                if (first) {
                    footprint.firstRuns(queries, warmups, runs);
                }
                passed &= !heap || footprint.leastHeap(queries);
            } else if (advise || suiteName == SuiteName.ORDERS) {
                try (Engine tenon = tenonAlone(data, source)) {
                    out().printf("%nOn %s%n", source.description());
                    passed &= advise
                            ? new AdviceCheck(tenon, warmups, runs, out()).run(queries)
                            : new OrderSpread(tenon, warmups, runs, out()).run(queries);
                }
            } else {
                passed &= race(data, source, queries);
            }
        }
        return passed;
    }

    private static Suite suiteOf(SuiteName name) {
        return switch (name) {
            case TPCH, GROWTH, ORDERS, CLUSTER, HASHING, PREPARED, CSV, LOAD, REMOTE, CLIENTS -> new TpchSuite();
            case TPCDS -> new TpcdsSuite();
            case JOINS, STORED -> new JoinSuite("join-queries.sql");
            case HARD -> new JoinSuite("hard-queries.sql");
            case NESTED -> new JoinSuite("nested", "nested-data.sql", "nested-queries.sql");
            case SKEW -> new JoinSuite("skew-queries.sql");
        };
    }

    private boolean runOnCluster() throws IOException, SQLException {
        boolean passed = true;
        settings.put("cluster", master);
        try (SparkSql spark = new SparkSql(master)) {
            for (SuiteName part : parts.isEmpty() ? List.of(SuiteName.TPCH, SuiteName.JOINS) : parts) {
                Suite suite = suiteOf(part);
                List<Query> queries = selectQueries(suite);
                DataSet data = DataSet.ensure(
                        dataRoot, suite, scale, spec.commandLine().getErr());
                printConditions(suite);
                if (explain) {
                    printPlans(data, Source.FILES, queries);
                } else {
                    passed &= raceOnCluster(data, queries, spark);
                }
            }
        }
        return passed;
    }

    private boolean raceOnCluster(DataSet data, List<Query> queries, SparkSql spark) throws IOException, SQLException {
        try (Engine tenon = tenonAlone(data, Source.FILES);
                Engine duckDb = new Engine(Engine.Kind.DUCKDB)) {
            duckDb.load(data, Source.FILES, threads);
            spark.load(data);
            ClusterRace race = check
                    ? new ClusterRace(tenon, null, duckDb, 0, 1)
                    : new ClusterRace(tenon, only == null ? spark : null, duckDb, warmups, runs);
            Report report = new Report(out(), "Spark SQL", !check);
            report.begin("On " + master + ", where Spark SQL has " + spark.partitions() + " shuffle partitions");
            queries.forEach(query -> report.add(query, race.run(query)));
            report.end();
            return report.passed();
        }
    }

    private List<Query> selectQueries(Suite suite) {
        List<Query> all = suite.queries();
        if (queryNames.isEmpty()) {
            return all;
        }
        List<String> names = all.stream().map(Query::name).toList();
        List<Query> selected = new ArrayList<>();
        for (String name : queryNames) {
            List<Query> named = all.stream()
                    .filter(query ->
                            query.name().equals(name) || query.name().matches(Pattern.quote("q" + name) + "[ab]?"))
                    .toList();
            int position = name.matches("\\d{1,9}") && !names.contains("q1") ? Integer.parseInt(name) : 0;
            require(
                    !named.isEmpty() || (position > 0 && position <= all.size()),
                    "No query '" + name + "'; there are " + names);
            selected.addAll(named.isEmpty() ? List.of(all.get(position - 1)) : named);
        }
        return selected;
    }

    private List<Source> selectSources() {
        return switch (sources) {
            case FILES -> List.of(Source.FILES);
            case TABLES -> List.of(Source.TABLES);
            case BOTH -> List.of(Source.FILES, Source.TABLES);
        };
    }

    private void printConditions(Suite suite) {
        List<String> jvmFlags = ManagementFactory.getRuntimeMXBean().getInputArguments();
        out().printf(
                        "%s at scale %s, %d threads; Java %s %s%n",
                        suite.name(), scale, threads, Runtime.version(), jvmFlags);
        if (memoryLimit != null) {
            out().printf("memory_limit %s%n", memoryLimit);
        }
        if (!settings.isEmpty()) {
            out().printf("Tenon's settings: %s%n", settings);
        }
        if (!check && !explain) {
            out().printf("Median of %d runs after %d warm-up runs%n", runs, warmups);
        }
    }

    private boolean race(DataSet data, Source source, List<Query> queries) throws IOException, SQLException {
        List<Engine> engines = new ArrayList<>();
        try (Engine reference = memoryLimit == null || only != null ? null : new Engine(Engine.Kind.DUCKDB)) {
            if (reference != null) {
                reference.load(data, Source.FILES, threads);
            }
            for (Engine.Kind kind : only == null ? List.of(Engine.Kind.values()) : List.of(only)) {
                Engine engine = new Engine(kind);
                engines.add(engine);
                prepare(engine, data, source);
            }
            if (scaling) {
                out().printf("%nOn %s%n", source.description());
                new Scaling(engines, threads, warmups, runs, out()).run(queries);
                return true;
            }
            Race race = check
                    ? new Race(engines, reference, 0, 1)
                    : new Race(engines, reference, warmups, runs).afterFirstPass(queries);
            Report report = new Report(out(), Engine.Kind.DUCKDB.title(), !check);
            report.begin("On " + source.description());
            queries.forEach(query -> report.add(query, race.run(query)));
            report.end();
            if (!check && engines.get(0).kind() == Engine.Kind.TENON) {
                out().printf(
                                Locale.ROOT,
                                "Garbage collection took %.1f%% of Tenon's time%n",
                                100 * engines.get(0).collectorShare());
            }
            return report.passed();
        } finally {
            for (Engine engine : engines) {
                engine.close();
            }
        }
    }

    private boolean raceProcesses(DataSet data, Source source, List<Query> queries) throws IOException {
        ProcessRace race = new ProcessRace(tenonCommand, duckDbCommand, data, source, threads, warmups, runs);
        Report report = new Report(out(), Engine.Kind.DUCKDB.title(), true);
        report.begin("On " + source.description() + ", as new processes");
        for (Query query : queries) {
            report.add(query, race.run(query));
        }
        report.end();
        return report.passed();
    }

    private void printPlans(DataSet data, Source source, List<Query> queries) throws IOException, SQLException {
        try (Engine tenon = tenonAlone(data, source)) {
            for (Query query : queries) {
                out().printf("%n%s on %s%n", query.name(), source.description());
                tenon.prepare(query);
                for (int run = 0; analyze && run < warmups; run++) {
                    tenon.fetch(query.sql());
                }
                tenon.fetch((analyze ? "EXPLAIN ANALYZE\n" : "EXPLAIN\n") + query.sql())
                        .rows()
                        .forEach(row -> row.forEach(out()::println));
            }
        }
    }

    private Engine tenonAlone(DataSet data, Source source) throws IOException, SQLException {
        Engine tenon = new Engine(Engine.Kind.TENON);
        prepare(tenon, data, source);
        return tenon;
    }

    private void prepare(Engine engine, DataSet data, Source source) throws IOException, SQLException {
        if (memoryLimit != null) {
            engine.limitMemory(memoryLimit);
        }
        if (engine.kind() == Engine.Kind.TENON) {
            engine.set(settings);
        }
        engine.load(data, source, threads);
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }
}
