package dev.tenon.setting;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.io.Serializable;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One setting: its name, its default, and how its text is read and shown. All settings are constants here. */
public final class Setting<T extends Serializable> {
    /** The rest of the heap is for batches in flight, the collector's slack and the program that embeds Tenon. */
    private static final double HEAP_SHARE = 0.7;

    /** The value of a size that has no cap. */
    public static final long UNSET_SIZE = Long.MAX_VALUE;

    /** The value of {@code disabled_rules} that names no rule. */
    public static final String NO_RULES = "none";

    private static final String UNSET = "unset";
    private static final long MIN_SIZE = 1024;

    /** The least heap to leave outside the limit: classes, and a few arrays in G1 regions of their own, take this much. */
    private static final long MIN_UNRESERVED_HEAP = 72L << 20;

    public static final Setting<Integer> THREADS = number(
            "threads", "Threads that one query uses", Runtime.getRuntime().availableProcessors(), 1024);
    public static final Setting<Integer> BATCH_SIZE = number("batch_size", "Rows in one batch", 2048, 1 << 16);
    public static final Setting<Long> MEMORY_LIMIT = size(
            "memory_limit",
            "Memory that the database's queries and in-memory tables share",
            shareOfHeap(Runtime.getRuntime().maxMemory()));
    public static final Setting<String> TEMP_DIRECTORY = new Setting<>(
            "temp_directory",
            "The folder to which rows spill when memory is short",
            String.class,
            System.getProperty("java.io.tmpdir", "."),
            new Syntax<>("the path of a folder", Setting::folder, Function.identity()));
    public static final Setting<Long> JOIN_BUFFER_SIZE =
            size("join_buffer_size", "The most memory that one join holds at a time", UNSET_SIZE);
    public static final Setting<JoinAlgorithmSetting> JOIN_ALGORITHM =
            choice("join_algorithm", "The algorithm for each join that it can serve", JoinAlgorithmSetting.AUTO);
    public static final Setting<Integer> RESCAN_BATCH_SIZE =
            number("rescan_batch_size", "Outer rows whose keys an index join looks up together", 8192, 1 << 20);
    public static final Setting<Boolean> DISABLE_JOIN_REORDER =
            flag("disable_join_reorder", "Join in the written order, building on the right input", false);
    public static final Setting<RuntimeFilterMode> RUNTIME_FILTER_MODE = choice(
            "runtime_filter_mode",
            "Whether a join's build keys filter the scans of its other input",
            RuntimeFilterMode.GLOBAL);
    public static final Setting<RuntimeFilterTypes> RUNTIME_FILTER_TYPE = new Setting<>(
            "runtime_filter_type",
            "The kinds of runtime filter that a join may make",
            RuntimeFilterTypes.class,
            RuntimeFilterTypes.AUTO,
            new Syntax<>(RuntimeFilterTypes.SYNTAX, RuntimeFilterTypes::parse, String::valueOf));
    public static final Setting<PredicateTransferMode> PREDICATE_TRANSFER = choice(
            "predicate_transfer",
            "Whether tables filter each other by their keys before they are joined",
            PredicateTransferMode.AUTO);
    public static final Setting<Boolean> REPLANNING =
            flag("replanning", "Whether the remaining joins are planned again when an estimate proves far off", true);
    /** For tests and benchmarks of re-planning. It is not listed. */
    public static final Setting<Integer> ESTIMATE_ERROR_SEED = optionalNumber(
            "estimate_error_seed",
            "Makes the optimizer's estimates wrong at random, by up to 1,000 times",
            999_999_999);
    /**
     * Planning a join again, with the samples of its inputs, takes about half as long as scanning this many batches. Tests lower it to
     * re-plan queries over small tables. It is not listed.
     */
    public static final Setting<Integer> REPLANNING_BATCHES = number(
            "replanning_batches", "The work that must be left for each join, for re-planning to pay", 256, 999_999_999);

    public static final Setting<Boolean> ENABLE_OPTIMIZER =
            flag("enable_optimizer", "Off, only the rewrites that a query needs in order to run are made", true);
    /** Text, because the rules belong to the optimizer, a higher layer. The session checks the names when it is set. */
    public static final Setting<String> DISABLED_RULES = new Setting<>(
            "disabled_rules",
            "The optimizer rules that are turned off; SHOW RULES lists them",
            String.class,
            NO_RULES,
            new Syntax<>("a list of optimizer rules", Optional::of, Function.identity()));

    public static final Setting<ZoneId> TIME_ZONE = new Setting<>(
            "time_zone",
            "The zone in which timestamps with time zone are read and shown",
            ZoneId.class,
            ZoneId.systemDefault(),
            new Syntax<>("a zone such as 'UTC', 'Asia/Shanghai' or '+02:00'", Setting::zone, ZoneId::getId));

    public static final Setting<String> CLUSTER = new Setting<>(
            "cluster",
            "The master URL of the Spark cluster on which statements run",
            String.class,
            "",
            new Syntax<>(
                    "a master URL such as 'spark://host:7077' or 'local[2]'",
                    text -> Optional.of(text.equalsIgnoreCase(UNSET) ? "" : text),
                    url -> url.isEmpty() ? UNSET : url));
    public static final Setting<Integer> CLUSTER_TASKS = optionalNumber(
            "cluster_tasks", "Tasks in each stage on a cluster, in place of a number that fits its rows", 1 << 16);
    public static final Setting<Integer> EXPLAIN_NODES =
            optionalNumber("explain_nodes", "EXPLAIN plans for a cluster of so many nodes", 10_000);
    public static final Setting<JoinDistributionSetting> JOIN_DISTRIBUTION = choice(
            "join_distribution",
            "The distribution for each join on a cluster that it can serve",
            JoinDistributionSetting.AUTO);
    public static final Setting<Boolean> SKEW_HANDLING =
            flag("skew_handling", "Whether a shuffled join spreads hot keys and keeps NULL keys in place", true);

    public static final Setting<Boolean> ENABLE_PROFILE =
            flag("enable_profile", "Whether the last query's profile is kept for SHOW PROFILE", false);
    public static final Setting<Integer> TRIAL_SECONDS = number(
            "trial_seconds", "The longest that ADVISE and COMPARE JOINS let one run of a query take", 60, 1_000_000);

    public static final Setting<Integer> MAX_RECURSION =
            number("max_recursion", "The most rounds that an item of WITH RECURSIVE may take", 200_000, 999_999_999);

    private static final List<Setting<?>> ALL = List.of(
            BATCH_SIZE,
            CLUSTER,
            CLUSTER_TASKS,
            DISABLE_JOIN_REORDER,
            DISABLED_RULES,
            ENABLE_OPTIMIZER,
            ENABLE_PROFILE,
            EXPLAIN_NODES,
            JOIN_ALGORITHM,
            JOIN_BUFFER_SIZE,
            JOIN_DISTRIBUTION,
            MAX_RECURSION,
            MEMORY_LIMIT,
            PREDICATE_TRANSFER,
            REPLANNING,
            RESCAN_BATCH_SIZE,
            RUNTIME_FILTER_MODE,
            RUNTIME_FILTER_TYPE,
            SKEW_HANDLING,
            TEMP_DIRECTORY,
            THREADS,
            TIME_ZONE,
            TRIAL_SECONDS);

    private final String name;
    private final String description;
    private final Class<T> type;
    private final T defaultValue;
    private final Syntax<T> syntax;

    private record Syntax<T>(String expected, Function<String, Optional<T>> read, Function<T, String> show) {}

    private Setting(String name, String description, Class<T> type, T defaultValue, Syntax<T> syntax) {
        this.name = name;
        this.description = description;
        this.type = type;
        this.defaultValue = defaultValue;
        this.syntax = syntax;
    }

    /** Every setting, by name. */
    public static List<Setting<?>> all() {
        return ALL;
    }

    /** The settings that override the optimizer or turn off a part of it. */
    public static List<Setting<?>> steeringJoins() {
        return List.of(
                JOIN_ALGORITHM,
                JOIN_DISTRIBUTION,
                DISABLE_JOIN_REORDER,
                DISABLED_RULES,
                ENABLE_OPTIMIZER,
                PREDICATE_TRANSFER,
                RUNTIME_FILTER_MODE,
                RUNTIME_FILTER_TYPE,
                SKEW_HANDLING);
    }

    public static Setting<?> named(String name) {
        for (Setting<?> setting : ALL) {
            if (setting.name.equalsIgnoreCase(name)) {
                return setting;
            }
        }
        for (Setting<?> unlisted : List.of(ESTIMATE_ERROR_SEED, REPLANNING_BATCHES)) {
            if (unlisted.name.equalsIgnoreCase(name)) {
                return unlisted;
            }
        }
        String hint = NearNames.suggestion(name, ALL.stream().map(Setting::name).toList());
        throw new TenonException(ErrorCode.INVALID_SETTING, "There is no setting \"" + name + "\"" + hint);
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    T valueOrDefault(@Nullable Serializable value) {
        return value == null ? defaultValue : type.cast(value);
    }

    T read(String text) {
        return syntax.read()
                .apply(text.strip())
                .orElseThrow(() -> new TenonException(
                        ErrorCode.INVALID_SETTING, name + " cannot be '" + text + "': it takes " + syntax.expected()));
    }

    String show(T value) {
        return syntax.show().apply(value);
    }

    private static long shareOfHeap(long heap) {
        return Math.min((long) (heap * HEAP_SHARE), Math.max(heap / 4, heap - MIN_UNRESERVED_HEAP));
    }

    private static Setting<Integer> number(String name, String description, int defaultValue, int max) {
        Function<String, Optional<Integer>> read = text -> Optional.of(text)
                .filter(digits -> digits.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .filter(value -> value >= 1 && value <= max);
        Syntax<Integer> syntax = new Syntax<>("a whole number from 1 to " + max, read, String::valueOf);
        return new Setting<>(name, description, Integer.class, defaultValue, syntax);
    }

    /** A numeric setting that may be unset, which is stored as 0. */
    private static Setting<Integer> optionalNumber(String name, String description, int max) {
        Syntax<Integer> given = number(name, description, 1, max).syntax;
        Syntax<Integer> syntax = new Syntax<>(
                given.expected(),
                text -> text.equalsIgnoreCase(UNSET)
                        ? Optional.of(0)
                        : given.read().apply(text),
                value -> value == 0 ? UNSET : String.valueOf(value));
        return new Setting<>(name, description, Integer.class, 0, syntax);
    }

    private static Setting<Long> size(String name, String description, long defaultValue) {
        Function<String, Optional<Long>> read = text -> ByteSize.parse(text).stream()
                .filter(bytes -> bytes >= MIN_SIZE)
                .boxed()
                .findFirst();
        Syntax<Long> syntax = new Syntax<>(
                "a size from '1KB' up, such as '64MB' or '2GB'",
                read,
                bytes -> bytes == UNSET_SIZE ? UNSET : ByteSize.format(bytes));
        return new Setting<>(name, description, Long.class, defaultValue, syntax);
    }

    private static Setting<Boolean> flag(String name, String description, boolean defaultValue) {
        Function<String, Optional<Boolean>> read = text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "1" -> Optional.of(true);
            case "false", "off", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
        Syntax<Boolean> syntax = new Syntax<>("true or false", read, String::valueOf);
        return new Setting<>(name, description, Boolean.class, defaultValue, syntax);
    }

    private static <E extends Enum<E>> Setting<E> choice(String name, String description, E defaultValue) {
        List<E> choices = List.of(defaultValue.getDeclaringClass().getEnumConstants());
        Function<E, String> show = choice -> choice.name().toLowerCase(Locale.ROOT);
        Syntax<E> syntax = new Syntax<>(
                "one of " + choices.stream().map(show).collect(Collectors.joining(", ")),
                text -> choices.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(text))
                        .findFirst(),
                show);
        return new Setting<>(name, description, defaultValue.getDeclaringClass(), defaultValue, syntax);
    }

    private static Optional<String> folder(String text) {
        try {
            return Optional.of(Path.of(text).toString()).filter(path -> !path.isEmpty());
        } catch (InvalidPathException invalid) {
            return Optional.empty();
        }
    }

    private static Optional<ZoneId> zone(String text) {
        try {
            return Optional.of(ZoneId.of(text));
        } catch (DateTimeException unknown) {
            return Optional.empty();
        }
    }
}
