package dev.tenon.function.nested;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.function.nested.ListSignatures.lists;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.cast.ComparisonTypes;
import dev.tenon.type.Type;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The functions on maps. A map is held as the list of its entries, so most only change the type. */
public final class MapFunctions {
    private MapFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("map(keys, values)", "A map from two lists of one length. Also `MAP {key: value, ...}`.")
                        .alias("map_from_arrays")
                        .generic(MapFunctions::ofLists, site -> arguments -> zipped(site, arguments)),
                define("map_from_entries(entries)", "A map from a list of structs of a key and a value.")
                        .generic(
                                MapFunctions::ofEntries,
                                site -> arguments ->
                                        fromEntries(site.result(), lists(site, arguments, 0), arguments.scratch())),
                define("map_entries(map)", "A list of structs with the fields `key` and `value`.")
                        .generic(onMap(Type::list), site -> arguments -> {
                            ListVector maps = lists(site, arguments, 0);
                            return maps.withElements(site.result(), maps.elements());
                        }),
                define("map_keys(map)", "The list of its keys.")
                        .generic(
                                onMap(entry -> Type.list(entry.field(0))),
                                site -> arguments -> members(lists(site, arguments, 0), 0, arguments.scratch())),
                define("map_values(map)", "The list of its values.")
                        .generic(
                                onMap(entry -> Type.list(entry.field(1))),
                                site -> arguments -> members(lists(site, arguments, 0), 1, arguments.scratch())),
                define("map_extract_value(map, key)", "`map[key]`: the key's value, or NULL.")
                        .generic(MapFunctions::ofLookup, site -> arguments -> lookUp(site, arguments)));
    }

    /** For a function of one map. {@code result} is given the type of its entries. */
    private static FunctionDefinition.SignatureMatcher onMap(UnaryOperator<Type> result) {
        return operands -> {
            Type map = operands.size() == 1 ? mapType(operands.get(0)) : null;
            return map == null ? null : Signature.of(result.apply(map.element()), map);
        };
    }

    private static @Nullable Type mapType(Operand operand) {
        Type type = operand.type();
        return type.equals(Type.NULL) ? Type.map(Type.NULL, Type.NULL) : type.isMap() ? type : null;
    }

    private static @Nullable Signature ofLists(List<Operand> operands) {
        Type keys = operands.size() == 2 ? ListSignatures.listType(operands.get(0)) : null;
        Type values = keys == null ? null : ListSignatures.listType(operands.get(1));
        return keys == null || values == null
                ? null
                : Signature.of(Type.map(keys.element(), values.element()), keys, values)
                        .failing();
    }

    private static @Nullable Signature ofEntries(List<Operand> operands) {
        Type list = operands.size() == 1 ? operands.get(0).type() : Type.NULL;
        return list.isList()
                        && list.element().isStruct()
                        && list.element().fields().size() == 2
                ? Signature.of(Type.map(list.element().field(0), list.element().field(1)), list)
                        .failing()
                : null;
    }

    /** The map keeps its type, and the kernel casts its keys: a cast of the map would check them again. */
    private static @Nullable Signature ofLookup(List<Operand> operands) {
        Type map = operands.size() == 2 ? mapType(operands.get(0)) : null;
        if (map == null) {
            return null;
        }
        Type key = map.element().field(0);
        Type compared = ComparisonTypes.of(List.of(Operand.of(key), operands.get(1)));
        return Signature.of(map.element().field(1), map, compared).failingIf(Casts.canFail(key, compared));
    }

    private static ListVector members(ListVector maps, int field, Scratch scratch) {
        Type entry = maps.type().element();
        return maps.withElements(
                Type.list(entry.field(field)), StructVector.field(entry, maps.elements(), field, scratch));
    }

    private static Vector lookUp(CallSite site, Arguments arguments) {
        Scratch scratch = arguments.scratch();
        ListVector maps = lists(site, arguments, 0).withNulls(arguments.nulls());
        ListVector keys = members(maps, 0, scratch);
        Type compared = Type.list(site.parameter(1));
        Vector cast = Casts.apply(keys, keys.type(), compared, false, site.environment(), scratch);
        ListVector searched = ListVector.of(compared, cast, scratch);
        int[] found = ListSearchFunctions.find(searched, arguments.vector(1), scratch);
        for (int row = 0; row < maps.size(); row++) {
            found[row] += found[row] == Rows.NONE ? 0 : maps.starts()[row] - searched.starts()[row];
        }
        return members(maps, 1, scratch).elementsAt(found, maps.size(), scratch);
    }

    private static Vector zipped(CallSite site, Arguments arguments) {
        Scratch scratch = arguments.scratch();
        ListVector keys = lists(site, arguments, 0).withNulls(arguments.nulls()).compact(scratch);
        ListVector values =
                lists(site, arguments, 1).withNulls(arguments.nulls()).compact(scratch);
        for (int row = 0; row < keys.size(); row++) {
            if (keys.length(row) != values.length(row)) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "A map needs as many values as keys, not %d for %d"
                                .formatted(values.length(row), keys.length(row)));
            }
        }
        Vector entries = new StructVector(
                site.result().element(), keys.elements().size(), List.of(keys.elements(), values.elements()), null);
        return MapKeys.checked(keys.withElements(site.result(), entries), false, scratch);
    }

    private static Vector fromEntries(Type type, ListVector lists, Scratch scratch) {
        StructVector given = StructVector.of(lists.type().element(), lists.elements(), scratch);
        Vector entries = new StructVector(
                type.element(), given.size(), List.of(given.field(0, scratch), given.field(1, scratch)), null);
        return MapKeys.checked(lists.withElements(type, entries), false, scratch);
    }
}
