package dev.tenon.bind.inference;

import dev.tenon.catalog.source.NumberSpelling;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Column lineage: traces the values of a plan back to the table fields and string constants that they are copies of.
 */
final class ColumnLineage {
    private final Map<Column, Field> scanned = new HashMap<>();
    private final Map<Column, List<Expression>> definitions = new HashMap<>();

    /** The columns of the inputs of set operations, which the binder may have cast. */
    private final Set<Expression> setOperationInputs = new HashSet<>();

    /** The results of min and max. */
    private final Set<Expression> minMaxResults = new HashSet<>();

    /** A field of a table or a file. */
    record Field(TableSource source, int position, String name, Type type) {
        /** How the file writes this field, if it is text that was inferred to be numeric. */
        @Nullable
        NumberSpelling spelling() {
            return source.detection().numbers().get(UniqueColumnNames.key(name));
        }
    }

    /**
     * The origins of some values.
     *
     * @param numbers the fields of text files that were inferred to be numeric
     * @param printed those of them that are cast back to text on the way
     * @param texts the fields of type VARCHAR
     */
    record Origins(Set<Field> numbers, Set<Field> printed, Set<Field> texts, Set<String> constants) {}

    private record Step(Expression value, boolean printed) {}

    ColumnLineage(List<LogicalPlan> nodes) {
        LineageEdges edges = new LineageEdges(nodes);
        for (LogicalPlan node : nodes) {
            node.accept(edges).forEach(this::addEdge);
            if (node instanceof LogicalScan scan) {
                addFields(scan);
            }
        }
    }

    private void addEdge(LineageEdges.Edge edge) {
        definitions.computeIfAbsent(edge.column(), column -> new ArrayList<>()).add(edge.source());
        if (edge.kind() == LineageEdges.Kind.SET_OPERATION) {
            setOperationInputs.add(edge.source());
        } else if (edge.kind() == LineageEdges.Kind.MIN_MAX) {
            minMaxResults.add(edge.column());
        }
    }

    private void addFields(LogicalScan scan) {
        for (int index = 0; index < scan.columns().size(); index++) {
            Column column = scan.columns().get(index);
            scanned.put(column, new Field(scan.source(), scan.fields().get(index), column.name(), column.type()));
        }
    }

    Origins of(List<? extends Expression> values) {
        return of(values, Set.of());
    }

    /** The origins of a column, except through min or max, which treat their input as numbers. */
    Origins ofCells(Column column) {
        return of(List.of(column), minMaxResults);
    }

    private Origins of(List<? extends Expression> values, Set<Expression> ignored) {
        Origins origins =
                new Origins(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        Set<Step> seen = new HashSet<>();
        Deque<Step> queue = new ArrayDeque<>();
        values.forEach(value -> queue.add(new Step(value, false)));
        while (!queue.isEmpty()) {
            Step step = queue.remove();
            if (seen.add(step) && !ignored.contains(step.value())) {
                collect(step, origins);
                boolean isText = step.value().type().equals(Type.VARCHAR);
                sources(step.value()).forEach(source -> queue.add(new Step(source, step.printed() || isText)));
            }
        }
        return origins;
    }

    /** Whether the column is a field of the source, or a copy of its text. */
    boolean reads(Column column, TableSource source) {
        Field field = scanned.get(column);
        return field != null
                ? field.source().equals(source)
                : of(List.of(column)).texts().stream()
                        .anyMatch(text -> text.source().equals(source));
    }

    private void collect(Step step, Origins origins) {
        Field field = step.value() instanceof Column column ? scanned.get(column) : null;
        if (field != null && field.spelling() != null) {
            origins.numbers().add(field);
            if (step.printed()) {
                origins.printed().add(field);
            }
        } else if (field != null && field.type().equals(Type.VARCHAR)) {
            origins.texts().add(field);
        } else if (step.value() instanceof Literal literal && literal.value() instanceof String text) {
            origins.constants().add(text);
        }
    }

    /**
     * The expressions that a value is a copy of. Arithmetic or an explicit numeric cast ends the trace, since it shows
     * that the user means a number.
     */
    private List<Expression> sources(Expression value) {
        if (value instanceof Column column) {
            List<Expression> values = definitions.getOrDefault(column, List.of());
            return setOperationInputs.contains(column) ? withoutNumericCasts(values) : values;
        } else if (value instanceof Coalesce) {
            return withoutNumericCasts(value.children());
        } else if (value instanceof Case choice) {
            List<Expression> results = new ArrayList<>(List.of(choice.otherwise()));
            choice.branches().forEach(branch -> results.add(branch.result()));
            return withoutNumericCasts(results);
        } else if (value instanceof Call && value.type().equals(Type.VARCHAR)) {
            return value.children().stream()
                    .filter(argument -> argument instanceof Cast || argument instanceof Call)
                    .toList();
        }
        return value instanceof Cast && value.type().equals(Type.VARCHAR) ? value.children() : List.of();
    }

    private static List<Expression> withoutNumericCasts(List<Expression> values) {
        return values.stream()
                .map(value -> {
                    Expression inner = value;
                    while (inner instanceof Cast cast
                            && cast.type().isNumeric()
                            && cast.input().type().isNumeric()) {
                        inner = cast.input();
                    }
                    return inner;
                })
                .toList();
    }
}
