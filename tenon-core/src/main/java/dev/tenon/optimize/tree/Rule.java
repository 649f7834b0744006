package dev.tenon.optimize.tree;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.plan.Lists;
import dev.tenon.setting.PredicateTransferMode;
import dev.tenon.setting.RuntimeFilterMode;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every rule of the optimizer, in the order in which they first run. Each is named after the class that implements it.
 *
 * <p>A required rule removes something that the executor cannot run. Any set of the others may be disabled, so no rule may
 * rely on an optional one for a correct plan.
 */
public enum Rule {
    CORRELATE_VOLATILE_CALLS(Kind.REQUIRED, "Makes a correlated subquery draw random values for each outer row"),
    INLINE_WITH(Kind.REQUIRED, "Inlines a WITH item that is read once, and drops one that is never read"),
    DROP_DISTRIBUTE_BY(Kind.REQUIRED, "Removes DISTRIBUTE BY on one machine, and in subqueries"),
    LOWER_SET_OPERATIONS(Kind.REQUIRED, "Turns UNION, INTERSECT and EXCEPT into aggregations and joins"),
    SIMPLIFY_EXPRESSIONS(Kind.OPTIONAL, "Folds constants and normalizes conditions"),
    EXTRACT_COMMON_CONDITIONS(Kind.OPTIONAL, "Factors the conditions that all branches share out of an OR"),
    PRUNE_COLUMNS(Kind.OPTIONAL, "Removes unused columns, aggregates, windows and sorts"),
    REMOVE_UNUSED_JOIN(
            Kind.OPTIONAL, "Removes an outer join on a unique key, or a mark join, whose columns are unused"),
    PREDICATE_PUSHDOWN(Kind.OPTIONAL, "Moves conditions towards the scans, and into joins"),
    MARK_TO_SEMI_JOIN(Kind.OPTIONAL, "Turns a filter on IN or EXISTS into a semi or anti join"),
    IMPLIED_PREDICATES(Kind.OPTIONAL, "Derives filters for each side of a join from its equalities and ORs"),
    FILTER_SHARED_ROWS(Kind.OPTIONAL, "Filters a shared WITH item by the OR of its readers' conditions"),
    RECOGNIZE_NULL_SAFE_EQUALITY(
            Kind.OPTIONAL, "Turns a null-safe equality that is written out into IS NOT DISTINCT FROM"),
    PUSH_LIMIT_THROUGH_JOINS(Kind.OPTIONAL, "Copies a limit or top-N below the joins that keep every row of one side"),
    UNNESTING(Kind.REQUIRED, "Turns subqueries and LATERAL into joins"),
    SUBQUERY_TO_AS_OF_JOIN(Kind.OPTIONAL, "Turns a subquery for the latest earlier row into an ASOF join"),
    UNNEST_BEFORE_JOIN(Kind.OPTIONAL, "Moves UNNEST below a cross product, so that its elements can be join keys"),
    SINGLE_TO_LEFT_JOIN(Kind.OPTIONAL, "Drops a scalar subquery's check for a second row where there can be none"),
    NULL_SAFE_TO_PLAIN_EQUALITY(Kind.OPTIONAL, "Turns IS NOT DISTINCT FROM into = where one join key is never NULL"),
    OUTER_TO_INNER_JOIN(Kind.OPTIONAL, "Makes an outer join inner where a condition rejects its NULL-padded rows"),
    LEFT_TO_ANTI_JOIN(Kind.OPTIONAL, "Turns an outer join that is filtered by IS NULL into an anti join"),
    MEMBERSHIP_TO_HASH_JOIN(
            Kind.OPTIONAL, "Turns a join on membership in a list, or on an overlap, into one on elements"),
    PROPAGATE_EMPTY_RELATIONS(Kind.OPTIONAL, "Removes the parts of a plan that can return no rows"),
    ANTI_TO_AS_OF_JOIN(Kind.OPTIONAL, "Turns NOT EXISTS of a row between two others into an ASOF join"),
    ANY_TO_MIN_MAX(Kind.OPTIONAL, "Answers ANY, ALL and EXISTS on an inequality from a minimum or maximum"),
    SHARE_REPEATED_GROUPINGS(Kind.OPTIONAL, "Computes an aggregation once that occurs twice and is aggregated again"),
    FILTER_BY_SCALAR_SUBQUERY(Kind.OPTIONAL, "Applies a comparison with a scalar subquery below the joins too"),
    SOLVE_JOIN_CONDITIONS(Kind.OPTIONAL, "Solves a difference or distance between the sides of a join for one of them"),
    UNWRAP_CAST_IN_JOIN_KEY(
            Kind.OPTIONAL, "Moves the casts of a join equality to one side, so that the other is a column"),
    SEMI_TO_INNER_JOIN(Kind.OPTIONAL, "Makes a semi join on a unique key inner, so that it can be reordered freely"),
    FILTER_NULL_KEYS(Kind.OPTIONAL, "Drops rows with a NULL key before a join that cannot match them"),
    LOWER_DISTINCT_AGGREGATES(Kind.REQUIRED, "Turns DISTINCT aggregates into two levels of aggregation"),
    PUSH_LIMIT_THROUGH_PROJECTIONS(Kind.OPTIONAL, "Moves a limit below projections, to form a top-N with a sort"),
    RANK_FILTER_TO_TOP_N(
            Kind.OPTIONAL, "Keeps only the first rows of each partition of a window whose rank is filtered"),
    INDEX_SCANS(Kind.OPTIONAL, "Reads a table through an index where its filters make that cheaper"),
    JOIN_ORDER(Kind.OPTIONAL, "Chooses the order and the build sides of joins by cost"),
    INDEX_JOINS(Kind.OPTIONAL, "Chooses an index nested loop join where that is cheaper"),
    MULTIWAY_JOINS(Kind.OPTIONAL, "Joins the tables of a cycle by one multiway join where that is cheaper"),
    EAGER_AGGREGATION(
            Kind.OPTIONAL,
            "Aggregates partially below joins, or makes them semi joins, where that leaves far fewer rows"),
    SEMI_JOIN_REDUCTION(Kind.OPTIONAL, "Removes the rows without partners before joins that multiply rows"),
    PREDICATE_TRANSFER(Kind.OPTIONAL, "Passes key filters along chains of joins before any join runs"),
    SPECULATIVE_LIMIT(Kind.OPTIONAL, "Joins only the best rows for a limit, and restarts if too few of them match"),
    LATE_MATERIALIZATION(Kind.OPTIONAL, "Fetches wide columns after a top-N or a very selective join, by row address"),
    JOIN_TO_AS_OF_JOIN(Kind.OPTIONAL, "Makes a join ASOF where a window or a maximum keeps only the nearest match"),
    DISTINCT_BEFORE_RANGE_JOIN(
            Kind.OPTIONAL, "Removes duplicates from the sides of a join on inequalities, not from its pairs"),
    SWEEP_AGGREGATION(Kind.OPTIONAL, "Aggregates over a join on inequalities without making its pairs"),
    SWEEP_FOR_FIRST_MATCH(
            Kind.OPTIONAL, "Finds the first match of a join on inequalities in any order, without its pairs"),
    MULTIWAY_COUNTING(Kind.OPTIONAL, "Has a multiway join count or drop the rows that its reader need not tell apart"),
    COLOCATION(Kind.OPTIONAL, "Joins tables of one colocate group bucket by bucket on one machine"),
    PRUNE_SUBFIELDS(Kind.OPTIONAL, "Decodes only the fields of nested columns that the query uses"),
    RUNTIME_FILTER_PLACEMENT(Kind.OPTIONAL, "Filters the scans on the probe side of a join by its build keys"),
    TOP_N_BOUND_PUSHDOWN(Kind.OPTIONAL, "Filters the scans below a top-N by its Nth row so far");

    private enum Kind {
        REQUIRED,
        OPTIONAL
    }

    private final Kind kind;
    private final String description;

    Rule(Kind kind, String description) {
        this.kind = kind;
        this.description = description;
    }

    public boolean isRequired() {
        return kind == Kind.REQUIRED;
    }

    public String description() {
        return description;
    }

    /** The name that users see, such as {@code remove_unused_join}. */
    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static List<Rule> optional() {
        return Stream.of(values()).filter(rule -> !rule.isRequired()).toList();
    }

    /** Finds a rule by its name, ignoring case and word separators. */
    public static Rule named(String name) {
        String sought = withoutSeparators(name);
        for (Rule rule : values()) {
            if (withoutSeparators(rule.name()).equalsIgnoreCase(sought)) {
                return rule;
            }
        }
        String suggestion = NearNames.suggestion(name, Lists.map(List.of(values()), Rule::sqlName));
        throw new TenonException(
                ErrorCode.INVALID_SETTING,
                "There is no optimizer rule \"" + name + "\""
                        + (suggestion.isEmpty() ? "; SHOW RULES lists them" : suggestion));
    }

    /** The rules that are off: those in {@code disabled_rules}, those whose own setting turns them off, and those that depend on any of these. */
    public static Set<Rule> disabledBy(Settings settings) {
        Set<Rule> disabled = parseDisabled(settings.get(Setting.DISABLED_RULES));
        if (!settings.get(Setting.ENABLE_OPTIMIZER)) {
            disabled.addAll(optional());
        }
        if (settings.get(Setting.DISABLE_JOIN_REORDER)) {
            disabled.add(JOIN_ORDER);
        }
        if (settings.get(Setting.RUNTIME_FILTER_MODE) == RuntimeFilterMode.OFF) {
            disabled.add(RUNTIME_FILTER_PLACEMENT);
        }
        if (settings.get(Setting.PREDICATE_TRANSFER) == PredicateTransferMode.OFF) {
            disabled.add(PREDICATE_TRANSFER);
        }
        disabled.addAll(Lists.filter(optional(), rule -> disabled.contains(rule.prerequisite())));
        return disabled;
    }

    /** The rule without which this one cannot run; for most, the rule itself. */
    private Rule prerequisite() {
        return switch (this) {
            case EXTRACT_COMMON_CONDITIONS -> SIMPLIFY_EXPRESSIONS;
            case REMOVE_UNUSED_JOIN -> PRUNE_COLUMNS;
            case MARK_TO_SEMI_JOIN, IMPLIED_PREDICATES, FILTER_SHARED_ROWS -> PREDICATE_PUSHDOWN;
            case PREDICATE_TRANSFER, LATE_MATERIALIZATION, TOP_N_BOUND_PUSHDOWN -> RUNTIME_FILTER_PLACEMENT;
            case MULTIWAY_JOINS, EAGER_AGGREGATION, SEMI_JOIN_REDUCTION -> JOIN_ORDER;
            default -> this;
        };
    }

    /** Parses a value of {@code disabled_rules}: optional rules, separated by commas. */
    public static Set<Rule> parseDisabled(String text) {
        Set<Rule> rules = EnumSet.noneOf(Rule.class);
        if (!text.strip().equalsIgnoreCase(Setting.NO_RULES)) {
            Stream.of(text.split(","))
                    .filter(name -> !name.isBlank())
                    .forEach(name -> rules.add(named(name.strip()).checkOptional()));
        }
        return rules;
    }

    /** The value of {@code disabled_rules} that names these rules. */
    public static String format(Set<Rule> rules) {
        return rules.isEmpty()
                ? Setting.NO_RULES
                : rules.stream().sorted().map(Rule::sqlName).collect(Collectors.joining(","));
    }

    private Rule checkOptional() {
        if (isRequired()) {
            throw new TenonException(
                    ErrorCode.INVALID_SETTING,
                    "The optimizer rule \"" + sqlName() + "\" is required, and cannot be disabled");
        }
        return this;
    }

    private static String withoutSeparators(String name) {
        return name.replace("_", "").replace("-", "").replace(" ", "");
    }
}
