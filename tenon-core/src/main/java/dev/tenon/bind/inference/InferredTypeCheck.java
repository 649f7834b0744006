package dev.tenon.bind.inference;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.context.ComparisonLog;
import dev.tenon.bind.inference.ColumnLineage.Field;
import dev.tenon.bind.inference.ColumnLineage.Origins;
import dev.tenon.catalog.SqlText;
import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.NumberSpelling;
import dev.tenon.catalog.source.NumberSpelling.Trait;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.format.text.NumberShape;
import dev.tenon.format.text.TextFile;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.type.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rejects a statement whose result depends on whether a column of a text file holds numbers or codes.
 *
 * <p>The values 3.1 and 3.10 are one price, but two version numbers. They are inferred to be numbers, which is right
 * for arithmetic and sorting. If a statement uses them as keys, stores them or returns them, and the column's {@link
 * NumberSpelling} allows two spellings of one number, a probe query looks for such a pair. Only a pair that exists is
 * an error. Conversely, a numeric column that a stray value has made VARCHAR may be a key, but may not be sorted.
 */
public final class InferredTypeCheck {
    private final List<LogicalPlan> nodes;
    private final ColumnLineage origins;
    private final RawTextQueries probes;

    /** The fields and comparisons that were already probed, so that each probe runs once. */
    private final Set<Object> probed = new HashSet<>();

    private InferredTypeCheck(List<LogicalPlan> nodes, RawTextQueries probes) {
        this.nodes = nodes;
        this.origins = new ColumnLineage(nodes);
        this.probes = probes;
    }

    public static void run(BoundStatement statement, ComparisonLog comparisons, RawTextQueries probes) {
        StatementOutput.of(statement).ifPresent(output -> {
            List<LogicalPlan> nodes = LogicalPlans.nodesWithSubplans(output.plan());
            if (nodes.stream().anyMatch(InferredTypeCheck::hasInferredTypes)) {
                new InferredTypeCheck(nodes, probes).check(output, comparisons);
            }
        });
    }

    private void check(StatementOutput output, ComparisonLog comparisons) {
        comparisons.entries().forEach(this::checkComparison);
        for (LogicalPlan node : nodes) {
            ImplicitComparisons keys = ImplicitComparisons.of(node);
            keys.equalityKeys().forEach(this::checkKey);
            if (!output.sortsByPartition() || !(node instanceof LogicalSort)) {
                keys.orderKeys().forEach(this::checkOrder);
            }
        }
        Consumer<Column> checkColumn = switch (output.destination()) {
            case RESULT -> this::checkReturned;
            case NEW_COLUMNS -> this::checkStored;
            case EXISTING_COLUMNS -> column -> checkPrinted(origins.of(List.of(column)));
        };
        output.plan().columns().forEach(checkColumn);
    }

    private static boolean hasInferredTypes(LogicalPlan node) {
        Detection detection = node instanceof LogicalScan scan ? scan.source().detection() : Detection.NONE;
        return !detection.numbers().isEmpty() || !detection.mixed().isEmpty();
    }

    private void checkComparison(ComparisonLog.Entry comparison) {
        if (!comparison.operator().isInequality()) {
            List<Origins> sides = List.of(origins.of(List.of(comparison.value())), origins.of(comparison.others()));
            sides.forEach(this::checkPrinted);
            checkCollisions(sides, Trait.ROUNDED);
            checkCodes(sides.get(0), sides.get(1));
            checkCodes(sides.get(1), sides.get(0));
            return;
        }
        List<Expression> operands = Lists.concat(List.of(comparison.value()), comparison.others());
        if (operands.stream().allMatch(operand -> operand.type().equals(Type.VARCHAR))) {
            operands.forEach(this::checkOrder);
        }
    }

    /**
     * Comparing codes such as X9 from one CSV file with numbers from another would fail in a cast. This error names the
     * option that fixes it.
     */
    private void checkCodes(Origins numbers, Origins codes) {
        if (numbers.numbers().isEmpty() || !numbers.printed().isEmpty()) {
            return;
        }
        for (Field field : codes.texts()) {
            if (!field.source().detection().layout().isEmpty() && !isFiltered(field.source()) && probed.add(field)) {
                probes.nonNumber(field).ifPresent(code -> {
                    throw refusal(
                            "The code %s of \"%s\" is compared with cells that are read as numbers"
                                    .formatted(
                                            TextFile.show(code), field.source().name()),
                            numbers.numbers().stream());
                });
            }
        }
    }

    /** Whether some predicate reads only this source, and so may filter out the rows that would fail. */
    private boolean isFiltered(TableSource source) {
        return nodes.stream()
                .filter(node -> !(node instanceof LogicalProject))
                .flatMap(node -> node.expressions().stream())
                .filter(expression -> expression.type().equals(Type.BOOLEAN))
                .flatMap(condition -> Expressions.conjuncts(condition).stream())
                .map(condition -> Expressions.columnsOf(List.of(condition)))
                .anyMatch(columns ->
                        !columns.isEmpty() && columns.stream().allMatch(column -> origins.reads(column, source)));
    }

    private void checkKey(Expression key) {
        Origins found = origins.of(List.of(key));
        if (!found.texts().isEmpty()) {
            checkPrinted(found);
        }
        checkCollisions(List.of(numbersOf(found)), Trait.ROUNDED);
    }

    /** A new table or file takes the inferred type, so the original text is lost. */
    private void checkStored(Column column) {
        checkCollisions(List.of(numbersOf(origins.of(List.of(column)))), Trait.ROUNDED_INTEGER);
    }

    /** A result that shows 3.1 and 3.10 as one value misleads. Showing 10 as 10.00, or 1,200 as 1200, does not. */
    private void checkReturned(Column column) {
        Origins found = numbersOf(origins.ofCells(column));
        if (spellingsOf(found.numbers())
                .reduce(NumberSpelling::with)
                .filter(NumberSpelling::mayMergeFractions)
                .isPresent()) {
            probes.fractionCollision(found).ifPresent(texts -> {
                throw collision(texts, found.numbers());
            });
        }
    }

    private void checkOrder(Expression value) {
        for (Field field : origins.of(List.of(value)).texts()) {
            String problem = field.source().detection().mixed().get(UniqueColumnNames.key(field.name()));
            if (problem != null) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Column \"" + field.name() + "\" has no one order, as it may be text or not. " + problem);
            }
        }
    }

    /** A number that is cast back to text must give the text that the file has. */
    private void checkPrinted(Origins found) {
        for (Field field : found.printed()) {
            NumberSpelling spelling = requireNonNull(field.spelling());
            boolean isPlainInteger =
                    field.type().isInteger() && !spelling.has(Trait.GROUPED) && !spelling.has(Trait.IRREGULAR);
            if (!isPlainInteger && !spelling.has(Trait.QUANTITY) && probed.add(field)) {
                probes.respelling(field).ifPresent(texts -> {
                    throw refusal(
                            quoting("The cell %s is read as a number, and would become the text %s", texts),
                            Stream.of(field));
                });
            }
        }
    }

    /**
     * Checks for two spellings of one number. In columns with the trait {@code rounding}, numbers that are equal only
     * as DOUBLE count too.
     */
    private void checkCollisions(List<Origins> sides, Trait rounding) {
        List<Field> numbers =
                sides.stream().flatMap(side -> side.numbers().stream()).toList();
        if (numbers.isEmpty() || sides.stream().anyMatch(InferredTypeCheck::isEmpty)) {
            return;
        }
        List<NumberShape> constants = sides.stream()
                .flatMap(side -> side.constants().stream())
                .filter(text -> text.chars().anyMatch(Character::isDigit))
                .map(text -> NumberShape.of(text.strip(), '.'))
                .toList();
        NumberSpelling all = Stream.concat(
                        spellingsOf(numbers),
                        constants.stream().filter(NumberShape::isOpen).map(shape -> shape.spelling(Type.VARCHAR)))
                .reduce(NumberSpelling::with)
                .orElseThrow();
        boolean meetsText = sides.stream().anyMatch(side -> !side.texts().isEmpty())
                || !constants.stream().allMatch(NumberShape::isOpen);
        boolean mayCollide = all.mayMergeCodes() || (meetsText && !all.has(Trait.QUANTITY)) || all.has(rounding);
        if (mayCollide && probed.add(sides)) {
            probes.collision(sides).ifPresent(texts -> {
                throw collision(texts, numbers);
            });
        }
    }

    private static Stream<NumberSpelling> spellingsOf(Collection<Field> numbers) {
        return numbers.stream().map(field -> requireNonNull(field.spelling()));
    }

    private static TenonException collision(List<String> texts, Collection<Field> numbers) {
        return refusal(
                quoting("%s and %s would be taken for one number, but may be two keys", texts), numbers.stream());
    }

    private static Origins numbersOf(Origins found) {
        return new Origins(found.numbers(), Set.of(), Set.of(), Set.of());
    }

    private static boolean isEmpty(Origins side) {
        return side.numbers().isEmpty()
                && side.texts().isEmpty()
                && side.constants().isEmpty();
    }

    private static String quoting(String format, List<String> texts) {
        return format.formatted(texts.stream().map(TextFile::show).toArray());
    }

    private static TenonException refusal(String problem, Stream<Field> fields) {
        List<Field> inferred = fields.distinct().toList();
        Field first = inferred.get(0);
        return new TenonException(
                ErrorCode.INVALID_ARGUMENT,
                "%s. Give a type to %s: types = {%s: 'VARCHAR'} for codes, or {%3$s: '%s'} for numbers"
                        .formatted(
                                problem,
                                inferred.stream()
                                        .map(field -> "column \"%s\" of \"%s\""
                                                .formatted(
                                                        field.name(),
                                                        field.source().name()))
                                        .collect(Collectors.joining(" and ")),
                                SqlText.quoted(first.name(), '\''),
                                first.type()));
    }
}
