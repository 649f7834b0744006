package dev.tenon.function.nested;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.cast.Coercions;
import dev.tenon.function.cast.ComparisonTypes;
import dev.tenon.type.Type;
import dev.tenon.vector.ListVector;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the signatures of functions on lists, which depend on the type of the elements. */
public final class ListSignatures {
    private ListSignatures() {}

    /** The operand's type if it is a list, and otherwise null. An untyped NULL counts as a list of those. */
    public static @Nullable Type listType(Operand operand) {
        Type type = operand.type();
        return type.equals(Type.NULL) ? Type.list(Type.NULL) : type.isList() ? type : null;
    }

    /** For a list and further parameters of fixed types. {@code result} is given the list's type. */
    public static FunctionDefinition.SignatureMatcher onList(UnaryOperator<Type> result, Type... others) {
        return operands -> {
            Type list = operands.isEmpty() ? null : listType(operands.get(0));
            return list == null
                    ? null
                    : new Signature(
                                    Stream.concat(Stream.of(list), Stream.of(others))
                                            .toList(),
                                    result.apply(list),
                                    false)
                            .match(operands);
        };
    }

    /** For a list and a value that is compared with its elements. */
    public static FunctionDefinition.SignatureMatcher onListAndValue(Type result) {
        return operands -> {
            Type list = operands.size() == 2 ? listType(operands.get(0)) : null;
            if (list == null) {
                return null;
            }
            Type compared = ComparisonTypes.of(List.of(Operand.of(list.element()), operands.get(1)));
            return Signature.of(result, Type.list(compared), compared);
        };
    }

    /** For two lists whose elements are compared. */
    static FunctionDefinition.SignatureMatcher onTwoLists(UnaryOperator<Type> result) {
        return operands -> {
            if (operands.size() != 2 || operands.stream().anyMatch(operand -> listType(operand) == null)) {
                return null;
            }
            Type list = ComparisonTypes.of(operands.stream()
                    .map(operand -> Operand.of(requireNonNull(listType(operand))))
                    .toList());
            return Signature.of(result.apply(list), list, list);
        };
    }

    /** For any number of lists, of which at least one is not an untyped NULL. The result has their common type. */
    public static @Nullable Signature onLists(List<Operand> operands) {
        if (operands.stream().noneMatch(operand -> operand.type().isList())
                || operands.stream().anyMatch(operand -> listType(operand) == null)) {
            return null;
        }
        Type list = Coercions.commonType(operands);
        return new Signature(Collections.nCopies(operands.size(), list), list, false);
    }

    /** An argument of a call as lists. */
    public static ListVector lists(CallSite site, Arguments arguments, int index) {
        return ListVector.of(site.parameter(index), arguments.vector(index), arguments.scratch());
    }
}
