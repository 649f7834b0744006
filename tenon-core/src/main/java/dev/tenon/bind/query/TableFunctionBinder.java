package dev.tenon.bind.query;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ExpressionBinder;
import dev.tenon.bind.expression.MacroBinder;
import dev.tenon.bind.expression.OptionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Scope;
import dev.tenon.catalog.source.RangeSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.format.FileTables;
import dev.tenon.function.datetime.Calendar;
import dev.tenon.function.datetime.Infinities;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Binds a table function: {@code unnest}, a series, a file reader or a macro. Those of files take only constants. */
final class TableFunctionBinder {
    private static final String UNNEST = "unnest";
    private static final String RANGE = "range";
    /** As {@code range}, with the stop included. */
    private static final String SERIES = "generate_series";

    private static final Set<String> TYPE_OPTIONS = Set.of("columns", "types");

    private final OuterScope outerScope;
    private final FromItem.TableFunction call;
    private final Function<TableSource, BoundTable> scanner;
    private final String name;

    /** {@code outerScope} sees the items to the left of the call. */
    TableFunctionBinder(OuterScope outerScope, FromItem.TableFunction call, Function<TableSource, BoundTable> scanner) {
        this.outerScope = outerScope;
        this.call = call;
        this.scanner = scanner;
        this.name = call.name().lowerCase();
    }

    /** Whether the function gives values, and not rows with columns of their own. */
    static boolean givesScalars(FromItem.TableFunction call) {
        return call.parts().size() == 1
                && Set.of(UNNEST, RANGE, SERIES).contains(call.name().lowerCase());
    }

    BoundTable bind() {
        List<String> known = Lists.concat(List.of(RANGE, SERIES, UNNEST), FileTables.functionNames());
        if (call.parts().size() > 1 || !known.contains(name)) {
            MacroBinder macro = MacroBinder.find(call.parts(), outerScope)
                    .orElseThrow(() -> new TenonException(
                            ErrorCode.UNKNOWN_FUNCTION,
                            "There is no table function \"" + Name.dotted(call.parts()) + "\""
                                    + NearNames.suggestion(name, known),
                            call.position()));
            return withoutOrdinality(BoundTable.of(macro.bind(call, outerScope).withDistinctNames(), null, name));
        }
        return BindErrors.at(call.position(), () -> switch (name) {
            case UNNEST -> unnest();
            case RANGE, SERIES -> series();
            default -> withoutOrdinality(scanner.apply(files(name, call.arguments())));
        });
    }

    private BoundTable withoutOrdinality(BoundTable rows) {
        if (call.withOrdinality()) {
            throw BindErrors.unsupported("WITH ORDINALITY after " + name, call.position());
        }
        return rows;
    }

    private BoundTable unnest() {
        QueryBlock block = new QueryBlock(outerScope, Scope.EMPTY);
        return elementsOf(
                Lists.map(
                        positionalArguments("lists"),
                        new ExpressionBinder(block.resolver(Clause.TABLE_FUNCTION))::list),
                block);
    }

    private BoundTable elementsOf(List<Expression> lists, QueryBlock block) {
        ColumnFactory factory = outerScope.columns();
        LogicalUnnest unnest = new LogicalUnnest(
                block.subqueries().attach(BoundTable.ONE_ROW.plan(), lists),
                lists,
                Lists.map(lists, list -> factory.create(name, list.type().element())),
                call.withOrdinality() ? factory.create("ordinality", Type.BIGINT) : null,
                false);
        List<Column> columns = unnest.definedColumns();
        List<String> names = new BoundQuery(unnest, Lists.map(columns, Column::name))
                .withDistinctNames()
                .names();
        return new BoundTable(unnest, Scope.of(null, name, names, columns));
    }

    /** A constant series with an even step is scanned, in parallel and however long. Any other is made as a list first. */
    private BoundTable series() {
        QueryBlock block = new QueryBlock(outerScope, Scope.EMPTY);
        List<Expression> given = new ExpressionBinder(block.resolver(Clause.TABLE_FUNCTION))
                .bindAll(positionalArguments("(stop), (start, stop) or (start, stop, step)"));
        boolean isTemporal = given.stream()
                .anyMatch(value ->
                        value.type().isDateOrTimestamp() || value.type().equals(Type.INTERVAL));
        Expression list = TypedExpressions.call(
                name, isTemporal ? given : Lists.map(given, value -> TypedExpressions.cast(value, Type.BIGINT, false)));
        Type type = list.type().element();
        if (call.withOrdinality()
                || type.hasTimeZone()
                || !Expressions.columnsOf(list).isEmpty()) {
            return elementsOf(List.of(list), block);
        }
        List<Long> numbers = new ArrayList<>();
        for (Expression argument : list.children()) {
            Object value = ConstantFolder.evaluate(
                            argument, outerScope.context().environment())
                    .value();
            if (value == null) {
                return scanner.apply(RangeSource.of(name, type, 0, 0, 1));
            } else if (!(value instanceof Interval step)) {
                numbers.add(Values.toLong(type, value));
            } else if (step.months() == 0
                    && (step.days() == 0 || step.micros() == 0)
                    && Math.abs((long) step.days()) <= Calendar.MAX_DAY) {
                numbers.add(step.days() * Interval.MICROS_PER_DAY + step.micros());
            } else {
                return elementsOf(List.of(list), block);
            }
        }
        if (isTemporal && numbers.subList(0, 2).stream().anyMatch(Infinities::isInfiniteTimestamp)) {
            throw Infinities.inSeries();
        }
        long start = numbers.size() == 1 ? 0 : numbers.get(0);
        long stop = numbers.get(numbers.size() == 1 ? 0 : 1);
        long step = numbers.size() == 3 ? numbers.get(2) : 1;
        RangeSource range = RangeSource.of(name, type, start, stop, step);
        boolean endsOnStop = name.equals(SERIES) && start + range.rowCount() * step == stop;
        return scanner.apply(endsOnStop ? new RangeSource(name, type, start, step, range.rowCount() + 1) : range);
    }

    private List<SqlExpression> positionalArguments(String expected) {
        List<Argument> arguments = call.arguments();
        if (arguments.isEmpty()
                || (arguments.size() > 3 && !name.equals(UNNEST))
                || arguments.stream().anyMatch(argument -> argument.name() != null)) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, name + " takes " + expected);
        }
        return Lists.map(arguments, Argument::value);
    }

    private TableSource files(String name, List<Argument> arguments) {
        if (arguments.isEmpty() || arguments.get(0).name() != null) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, name + " takes a path or a list of paths first");
        }
        OptionBinder options = new OptionBinder(outerScope);
        List<String> paths = options.list(arguments.get(0).value());
        List<Argument> named = arguments.subList(1, arguments.size());
        Map<String, Type> types = new LinkedHashMap<>();
        Map<String, Type> partitionTypes = new LinkedHashMap<>();
        List<Argument> plain = new ArrayList<>();
        for (Argument argument : named) {
            Name option = argument.name();
            if (option != null && TYPE_OPTIONS.contains(option.lowerCase())) {
                types.putAll(options.types(argument.value()));
            } else if (option != null && option.lowerCase().equals(FileTables.PARTITION_TYPES)) {
                partitionTypes.putAll(options.types(argument.value()));
            } else {
                plain.add(argument);
            }
        }
        BindContext context = outerScope.context();
        return context.files()
                .get()
                .open(name, paths, options.texts(plain), types, partitionTypes, context.environment());
    }
}
