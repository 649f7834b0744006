package dev.tenon.bind.query;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ConstantBinder;
import dev.tenon.bind.expression.OptionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.catalog.source.RangeSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.format.FileTables;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds a table function: {@code range}, {@code generate_series} or a file reader. Its arguments must be constants. */
final class TableFunctionBinder {
    private static final String RANGE = "range";
    /** As {@code range}, with the stop included. */
    private static final String SERIES = "generate_series";

    private static final Set<String> TYPE_OPTIONS = Set.of("columns", "types");

    private final OuterScope outerScope;

    TableFunctionBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    TableSource bind(FromItem.TableFunction call) {
        String name = call.name().lowerCase();
        List<String> known = Lists.concat(List.of(RANGE, SERIES), FileTables.functionNames());
        if (name.equals("unnest")) {
            throw BindErrors.unsupported("UNNEST", call.position());
        }
        if (!known.contains(name)) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "There is no table function \"" + call.name().text() + "\"" + NearNames.suggestion(name, known),
                    call.position());
        }
        return BindErrors.at(
                call.position(),
                () -> name.equals(RANGE) || name.equals(SERIES)
                        ? range(name, call.arguments())
                        : files(name, call.arguments()));
    }

    private TableSource range(String name, List<Argument> arguments) {
        if (arguments.isEmpty()
                || arguments.size() > 3
                || arguments.stream().anyMatch(argument -> argument.name() != null)) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, name + " takes (stop), (start, stop) or (start, stop, step)");
        }
        List<Long> numbers = new ArrayList<>();
        for (Argument argument : arguments) {
            Literal value = ConstantBinder.evaluate(argument.value(), Type.BIGINT, Clause.TABLE_FUNCTION, outerScope);
            if (!(value.value() instanceof Long number)) {
                return RangeSource.of(name, 0, 0, 1);
            }
            numbers.add(number);
        }
        long start = numbers.size() == 1 ? 0 : numbers.get(0);
        long stop = numbers.get(numbers.size() == 1 ? 0 : 1);
        long step = numbers.size() == 3 ? numbers.get(2) : 1;
        RangeSource range = RangeSource.of(name, start, stop, step);
        boolean endsOnStop = name.equals(SERIES) && start + range.rowCount() * step == stop;
        return endsOnStop ? new RangeSource(name, start, step, range.rowCount() + 1) : range;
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
