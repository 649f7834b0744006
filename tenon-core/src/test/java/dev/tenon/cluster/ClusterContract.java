package dev.tenon.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What must hold on any cluster of two workers: the rows that each plan moves, and how evenly it shares them. Every query
 * must also give the rows that it gives on one machine.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ClusterContract {
    protected static final int SALES = 120_000;

    private static final int ACCOUNTS = 10_000;
    private static final int WORKERS = 2;

    private static final String TABLES = """
        CREATE TABLE sale (id BIGINT, account BIGINT, promoter BIGINT, referrer BIGINT, tag VARCHAR)
          DISTRIBUTED BY HASH(account) BUCKETS 8 PROPERTIES ("colocate_with" = "accounts");
        INSERT INTO sale SELECT range, range * 7 % 11000, CASE WHEN range * 7919 % 1009 < 605 THEN 42 ELSE range % 11000 END,
          CASE WHEN range % 10 > 6 THEN range % 11000 END, CASE WHEN range * 7919 % 1009 < 605 THEN '' ELSE 'tag-' || range % 11000 END
          FROM range(120000);
        CREATE TABLE account (id BIGINT, region BIGINT, tag VARCHAR, PRIMARY KEY (id))
          DISTRIBUTED BY HASH(id) BUCKETS 8 PROPERTIES ("colocate_with" = "accounts");
        INSERT INTO account SELECT range * 2, range % 25, CASE WHEN range = 7 THEN '' ELSE 'tag-' || range * 2 END FROM range(10000);
        CREATE TABLE plain_account AS SELECT * FROM account;
        CREATE TABLE plain_sale AS SELECT * FROM sale;
        CREATE TABLE auction AS SELECT range * 601 AS sale, range * 3 AS seller FROM range(200);
        CREATE TABLE region AS SELECT range AS id, range % 2 AS open FROM range(25)""";

    /** These rules would group a side by its key first, which leaves no hot key. */
    protected static final String JOIN_EVERY_ROW = "disabled_rules = 'eager_aggregation, any_to_min_max'";

    protected Path folder;
    protected Session local;
    protected Session cluster;

    private Database database;

    protected abstract String url();

    @BeforeAll
    protected void createTables(@TempDir Path root) {
        folder = root;
        database = Database.open(root.resolve("database"));
        local = database.openSession();
        Sql.run(local, TABLES);
    }

    @BeforeEach
    protected void connect() {
        cluster = database.openSession();
        cluster.set("cluster", url());
        set("cluster_tasks = 4");
    }

    @AfterEach
    protected void disconnect() {
        cluster.close();
        assertThat(database.reservedBytes()).isZero();
    }

    @AfterAll
    protected void closeDatabase() {
        database.close();
    }

    /** Half of the accounts have no sale, and half of the sales no account. */
    @ParameterizedTest
    @CsvSource({
        "broadcast, plain_sale, plain_account, " + WORKERS * ACCOUNTS,
        "shuffle, plain_sale, plain_account, " + (SALES + ACCOUNTS),
        "bucket_shuffle, sale, plain_account, " + ACCOUNTS,
        "colocate, sale, account, 0"
    })
    void eachDistributionMovesItsRows(String distribution, String sales, String accounts, long rows) {
        set("join_distribution = '" + distribution + "'", "runtime_filter_mode = 'off'");
        List<AnalyzedOperator> plan =
                check("SELECT /*+ ORDERED */ sum(s.id * a.region) FROM %s s JOIN %s a ON s.account = a.id"
                        .formatted(sales, accounts));
        assertThat(joins(plan)).containsExactly("HASH JOIN INNER (" + distribution.toUpperCase(Locale.ROOT) + ")");
        assertThat(movedToJoins(plan)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource({
        "plain_sale, plain_account, BROADCAST",
        "sale, plain_account, BUCKET_SHUFFLE",
        "sale, account, COLOCATE",
        "plain_sale, plain_sale, SHUFFLE"
    })
    void theCheapestDistributionIsChosen(String left, String right, String distribution) {
        String key = right.equals("plain_sale") ? "id" : "account";
        assertThat(joins(check("SELECT max(s.tag || a.tag) FROM %s s LEFT JOIN %s a ON s.%s = a.id"
                        .formatted(left, right, key))))
                .singleElement()
                .asString()
                .endsWith("(" + distribution + ")");
    }

    @Test
    void aBroadcastIsOneHashTableOnEachWorker() {
        set("cluster_tasks = 8");
        List<AnalyzedOperator> plan = check(
                "SELECT sum(s.id * a.region) FROM plain_sale s JOIN [broadcast] plain_account a ON s.account = a.id");
        assertThat(first(plan, "HASH JOIN").get("inner_scans")).isEqualTo(WORKERS);
    }

    @Test
    void oneShuffleServesALaterJoinAndAGrouping() {
        set("join_distribution = 'shuffle'", "runtime_filter_mode = 'off'");
        List<AnalyzedOperator> plan = check("""
            SELECT /*+ ORDERED */ s.account, max(s.id + a.region + b.region) FROM plain_sale s
            JOIN plain_account a ON s.account = a.id JOIN plain_account b ON s.account = b.id GROUP BY s.account""");
        assertThat(total(plan, "rows_moved")).isEqualTo(SALES + 2 * ACCOUNTS);
    }

    @Test
    void aSmallTableLeftJoinedToLargeOnesMovesOnlyTheirMatches() {
        set("join_distribution = 'shuffle'");
        List<AnalyzedOperator> plan = check("""
            SELECT u.sale, s.tag, a.tag FROM auction u
            LEFT JOIN plain_sale s ON u.sale = s.id LEFT JOIN plain_account a ON u.seller = a.id""");
        // The auctions and their 200 sales, then the auctions and their 100 sellers.
        assertThat(movedToJoins(plan)).isEqualTo(700);
    }

    @Test
    void nullKeysSkipTheShuffle() {
        set(JOIN_EVERY_ROW);
        set("join_distribution = 'shuffle'", "runtime_filter_mode = 'off'");
        String query =
                "SELECT /*+ ORDERED */ sum(s.id * coalesce(a.region, 99)) FROM plain_sale s LEFT JOIN plain_account a ON s.referrer = a.id";
        // Spark runs a task elsewhere if its worker stays busy, so the count is not exact.
        assertThat(movedToJoins(check(query))).isBetween(SALES * 3L / 10 + ACCOUNTS, SALES / 2L + ACCOUNTS);
        set("skew_handling = false");
        assertThat(movedToJoins(check(query))).isEqualTo(SALES + ACCOUNTS);
    }

    /** 60% of the sales have one promoter. */
    @ParameterizedTest
    @CsvSource({
        "plain_sale s JOIN plain_account a",
        "plain_sale s LEFT JOIN plain_account a",
        "plain_sale s FULL JOIN plain_account a",
        "plain_account a JOIN plain_sale s",
        "plain_account a LEFT JOIN plain_sale s",
        "plain_account a FULL JOIN plain_sale s"
    })
    @Tag("slow")
    void aHotKeyIsSpreadOverTheTasks(String join) {
        set(JOIN_EVERY_ROW);
        set("join_distribution = 'shuffle'", "runtime_filter_mode = 'off'", "cluster_tasks = 16");
        String query = "SELECT /*+ ORDERED */ count(*), sum(s.id * a.region), sum(s.id), sum(a.id) FROM " + join
                + " ON s.promoter = a.id";
        List<AnalyzedOperator> plan = check(query);
        assertThat(total(plan, "hot_keys")).isEqualTo(1);
        assertThat(fragmentsWithJoins(plan))
                .isNotEmpty()
                .allSatisfy(fragment -> assertThat(imbalance(fragment)).isLessThanOrEqualTo(1.5));
    }

    @Test
    void withoutSkewHandlingOneTaskHasTheHotKeyUnlessAHintNamesIt() {
        set(JOIN_EVERY_ROW);
        set(
                "join_distribution = 'shuffle'",
                "runtime_filter_mode = 'off'",
                "cluster_tasks = 16",
                "skew_handling = false");
        String query =
                "SELECT /*+ ORDERED %s */ sum(s.id * a.region) FROM plain_sale s JOIN plain_account a ON s.promoter = a.id";
        assertThat(imbalance(fragmentsWithJoins(check(query.formatted(""))).get(0)))
                .isGreaterThan(5);
        assertThat(imbalance(fragmentsWithJoins(check(query.formatted("SKEWJOIN(s(promoter)((42), (44)))")))
                        .get(0)))
                .isLessThanOrEqualTo(1.5);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), sum(s.id), sum(a.id) FROM plain_sale s FULL JOIN plain_account a ON s.tag = a.tag AND s.id % 3 > a.id % 2",
                "SELECT count(*), sum(s.id), sum(a.id) FROM plain_sale s FULL JOIN plain_account a ON s.tag = a.tag AND s.id + a.id < 0",
                "SELECT count(*), sum(s.id) FROM plain_sale s FULL JOIN (FROM plain_account WHERE id <> 42) a ON s.promoter = a.id",
                "SELECT /*+ ORDERED */ sum(a.id) FROM plain_account a LEFT SEMI JOIN plain_sale s ON s.promoter = a.id AND s.id > a.region",
                "SELECT /*+ ORDERED */ sum(a.id) FROM plain_account a LEFT ANTI JOIN plain_sale s ON s.promoter = a.id AND s.id > a.region",
                "SELECT /*+ ORDERED */ sum(s.id) FROM plain_sale s LEFT ANTI JOIN plain_account a ON s.tag = a.tag AND s.id % 30 > a.region",
                "SELECT sum(id) FROM plain_sale s WHERE id < 5 OR EXISTS (FROM plain_account a WHERE a.id = s.promoter)",
                "SELECT count(*), sum(x.id), sum(y.id) FROM plain_sale x FULL JOIN (SELECT id, CASE WHEN promoter = 42 THEN -1 ELSE -id END AS k FROM plain_sale) y"
                        + " ON x.promoter = -y.k"
            })
    void hotKeysLeaveEveryKindOfJoinRight(String query) {
        set(JOIN_EVERY_ROW);
        set("join_distribution = 'shuffle'", "runtime_filter_mode = 'off'");
        assertThat(total(check(query), "hot_keys")).isPositive();
    }

    @Test
    void anUnevenBucketIsSplit() {
        Sql.run(
                local,
                "CREATE TABLE promoted (id BIGINT, promoter BIGINT) DISTRIBUTED BY HASH(promoter) BUCKETS 64;"
                        + "INSERT INTO promoted SELECT id, promoter FROM sale");
        set("join_distribution = 'bucket_shuffle'", "runtime_filter_mode = 'off'", "cluster_tasks = 8");
        List<AnalyzedOperator> plan = check(
                "SELECT /*+ ORDERED */ sum(s.id * a.region) FROM promoted s LEFT JOIN plain_account a ON s.promoter = a.id");
        assertThat(joins(plan)).containsExactly("HASH JOIN LEFT (BUCKET_SHUFFLE)");
        assertThat(imbalance(fragmentsWithJoins(plan).get(0))).isLessThanOrEqualTo(1.5);
    }

    @Test
    void aPartialAggregationThatDoesNotReduceSwitchesOff() {
        Sql.run(local, "CREATE TABLE many AS SELECT range AS n FROM range(400000)");
        set("cluster_tasks = 2");
        String query = "SELECT sum(k * c) FROM (SELECT n %% %d AS k, count(*) AS c FROM many GROUP BY k)";
        assertThat(total(check(query.formatted(399_999)), "rows_passed_through"))
                .isGreaterThan(100_000);
        assertThat(total(check(query.formatted(1000)), "rows_passed_through")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"LEFT JOIN, LEFT", "LEFT ANTI JOIN, LEFT ANTI"})
    void anIndexJoinSendsEachKeyToItsBucket(String join, String kind) {
        set("join_algorithm = 'index_nested_loop'");
        List<AnalyzedOperator> plan = check(
                "SELECT * FROM auction u " + join
                        + " (SELECT a.id FROM account a JOIN region r ON a.region = r.id WHERE r.open = 1 AND a.tag <> 'tag-6') x ON u.seller = x.id");
        assertThat(joins(plan)).contains("INDEX NESTED LOOP JOIN " + kind + " (BUCKET_SHUFFLE)");
        assertThat(first(plan, "EXCHANGE BY BUCKET").get("rows_moved")).isEqualTo(200);
        assertThat(first(plan, "INDEX NESTED LOOP").get("index_probes")).isBetween(100L, 200L);
    }

    /** The optimizer knows nothing of a window's results, and guesses that a fixed share of them pass each test. */
    @ParameterizedTest
    @CsvSource({"n * 2 <= 200, BROADCAST, shuffle", "n * 0 = 0, SHUFFLE, broadcast"})
    void realRowCountsChangeTheDistribution(String filter, String real, String expected) {
        set("runtime_filter_mode = 'off'");
        String query = "SELECT /*+ ORDERED */ sum(s.id * x.n) FROM (FROM plain_sale WHERE id % 8 = 0) s JOIN"
                + " (FROM (SELECT id, row_number() OVER (ORDER BY id) AS n FROM plain_sale) WHERE " + filter
                + ") x ON s.id + 1 = x.id";
        assertThat(joins(check(query))).containsExactly("HASH JOIN INNER (" + real + ")");
        assertThat(String.join("\n", Sql.run(cluster, "EXPLAIN " + query))).contains(expected.toUpperCase(Locale.ROOT));
    }

    @Test
    void realRowCountsSwapTheSides() {
        set("runtime_filter_mode = 'off'");
        String query =
                "SELECT sum(x.n), sum(a.region) FROM (FROM (SELECT id, row_number() OVER (ORDER BY id) + 0 AS n FROM plain_sale) WHERE n <= 100) x"
                        + " FULL JOIN plain_account a ON x.id = a.id";
        check(query);
        assertThat(String.join("\n", Sql.run(cluster, "EXPLAIN ANALYZE " + query)))
                .contains("swapped its sides");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, tag FROM plain_sale ORDER BY tag DESC, id",
                "SELECT id FROM plain_sale ORDER BY referrer NULLS FIRST, id LIMIT 10 OFFSET 83995",
                "SELECT id, rank() OVER (PARTITION BY account ORDER BY promoter) FROM plain_sale ORDER BY 2 DESC, 1 LIMIT 20",
                "SELECT count(*), count(DISTINCT tag), avg(id), min(tag), max(account) FROM plain_sale"
            })
    void orderIsKeptAcrossTasks(String query) {
        assertThat(Sql.run(cluster, query)).isEqualTo(Sql.run(local, query));
    }

    @Test
    void tasksSpillWithinTheirMemory() {
        set("join_distribution = 'shuffle'", "runtime_filter_mode = 'off'", "cluster_tasks = 2");
        List<AnalyzedOperator> plan =
                check("SELECT /*+ SET_VAR(memory_limit = '2MB') */ max(x.tag || y.tag), sum(x.account * y.promoter)"
                        + " FROM plain_sale x JOIN plain_sale y ON x.id = y.id");
        assertThat(total(plan, "rows_spilled")).isPositive();
    }

    @Test
    void tasksWriteATable() {
        Sql.run(cluster, """
            CREATE TABLE copied (id BIGINT, account BIGINT, PRIMARY KEY (id)) DISTRIBUTED BY HASH(id) BUCKETS 4;
            INSERT INTO copied SELECT id, account FROM sale;
            UPDATE copied SET account = -1 WHERE id % 2 = 0;
            DELETE FROM copied WHERE id >= 100000""");
        assertThatThrownBy(() -> Sql.run(cluster, "INSERT INTO copied SELECT id + 99999, account FROM sale"))
                .hasMessageContaining("99999");
        assertThat(Sql.run(local, "SELECT count(*), count(DISTINCT id), count(*) FILTER (account = -1) FROM copied"))
                .containsExactly("100000 | 100000 | 50000");
        assertFilesHoldRows("copied", 100_000);
    }

    @Test
    void aTasksErrorReachesTheUserAsItIs() {
        assertThatThrownBy(() -> Sql.run(
                        cluster, "SELECT sum(CAST(tag AS INTEGER)) FROM plain_sale WHERE id = 1 OR id > 119990"))
                .isInstanceOf(DatabaseException.class)
                .hasMessageStartingWith("Cannot cast");
    }

    protected void set(String... assignments) {
        Stream.of(assignments).forEach(assignment -> Sql.run(cluster, "SET " + assignment));
    }

    /** As another tool would count them, which knows nothing of the manifest. */
    protected void assertFilesHoldRows(String table, int rows) {
        assertThat(Sql.run(
                        local,
                        "SELECT count(*) FROM '" + folder.resolve("database/tenon-data") + "/" + table + "*.parquet'"))
                .containsExactly(String.valueOf(rows));
    }

    /** Compares the rows with those of one machine, and gives the operators of EXPLAIN ANALYZE. */
    private List<AnalyzedOperator> check(String query) {
        assertThat(Rows.difference(Sql.run(local, query), Sql.run(cluster, query), false))
                .isEmpty();
        return AnalyzedOperator.parse(
                Sql.run(cluster, "EXPLAIN ANALYZE FORMAT=JSON " + query).get(0));
    }

    private static List<String> joins(List<AnalyzedOperator> plan) {
        return plan.stream()
                .filter(AnalyzedOperator::isJoin)
                .map(AnalyzedOperator::name)
                .toList();
    }

    private static AnalyzedOperator first(List<AnalyzedOperator> plan, String name) {
        return plan.stream()
                .filter(operator -> operator.name().startsWith(name))
                .findFirst()
                .orElseThrow();
    }

    private static long movedToJoins(List<AnalyzedOperator> plan) {
        return total(plan.stream().dropWhile(operator -> !operator.isJoin()).toList(), "rows_moved");
    }

    private static long total(List<AnalyzedOperator> plan, String counter) {
        return plan.stream()
                .mapToLong(operator -> operator.counters().getOrDefault(counter, 0L))
                .sum();
    }

    private static List<AnalyzedOperator> fragmentsWithJoins(List<AnalyzedOperator> plan) {
        return plan.stream()
                .filter(AnalyzedOperator::isJoin)
                .map(AnalyzedOperator::fragment)
                .distinct()
                .map(name -> plan.stream()
                        .filter(operator -> operator.name().equals(name))
                        .findFirst()
                        .orElseThrow())
                .toList();
    }

    private static double imbalance(AnalyzedOperator fragment) {
        return (double) fragment.get("largest_task_rows") / fragment.get("median_task_rows");
    }
}
