package dev.tenon.function;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.datetime.Infinities;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One scalar function or operator: its names, its documentation and its overloads. Resolution takes the first overload
 * that matches. A definition is mutated only while {@link FunctionRegistry} builds its list.
 */
public final class FunctionDefinition {
    /** Derives an overload's signature from the operands, or returns null if the overload does not accept them. */
    @FunctionalInterface
    public interface SignatureMatcher {
        @Nullable
        Signature match(List<Operand> operands);
    }

    private record Overload(SignatureMatcher matcher, Function<CallSite, Kernel> kernels) {}

    private final List<String> names = new ArrayList<>();
    private final String usage;
    private final String description;
    private final List<Overload> overloads = new ArrayList<>();
    private boolean deterministic = true;
    private boolean propagatesNull = true;
    private boolean guardsInfinities;

    private FunctionDefinition(String name, String usage, String description) {
        names.add(name);
        this.usage = usage;
        this.description = description;
    }

    /**
     * Starts a definition. The name comes from {@code usage}, which is a call, {@code name(a, b)}, or a binary
     * operator, {@code a + b}.
     */
    public static FunctionDefinition define(String usage, String description) {
        int parenthesis = usage.indexOf('(');
        String name = parenthesis > 0 ? usage.substring(0, parenthesis) : usage.split(" ", -1)[1];
        return new FunctionDefinition(name.toLowerCase(Locale.ROOT), usage, description);
    }

    /** The matcher's signatures, marked as ones that can raise an error. */
    public static SignatureMatcher failing(SignatureMatcher matcher) {
        return operands -> {
            Signature signature = matcher.match(operands);
            return signature == null ? null : signature.failing();
        };
    }

    public FunctionDefinition alias(String... aliases) {
        names.addAll(List.of(aliases));
        return this;
    }

    /** Adds an overload with a fixed signature and one stateless kernel for all calls. */
    public FunctionDefinition overload(Signature signature, Kernel stateless) {
        return specialized(signature, site -> stateless);
    }

    /** Adds an overload with a fixed signature, whose kernel is built for each call site and thread. */
    public FunctionDefinition specialized(Signature signature, Function<CallSite, Kernel> kernels) {
        return generic(signature::match, kernels);
    }

    /** Adds an overload whose signature depends on the operands. */
    public FunctionDefinition generic(SignatureMatcher matcher, Function<CallSite, Kernel> kernels) {
        overloads.add(new Overload(matcher, kernels));
        return this;
    }

    public FunctionDefinition nondeterministic() {
        deterministic = false;
        return this;
    }

    /** Declares that the kernels handle NULL arguments themselves, instead of returning NULL for them. */
    public FunctionDefinition handlingNulls() {
        propagatesNull = false;
        return this;
    }

    /** Declares that the kernels take only finite dates and timestamps: see {@link Infinities#guard}. */
    public FunctionDefinition onFiniteDates() {
        guardsInfinities = true;
        return this;
    }

    public String name() {
        return names.get(0);
    }

    /** The name, then its aliases. */
    public List<String> names() {
        return List.copyOf(names);
    }

    public String usage() {
        return usage;
    }

    public String description() {
        return description;
    }

    public ResolvedFunction resolve(List<Operand> operands) {
        for (int index = 0; index < overloads.size(); index++) {
            Signature signature = overloads.get(index).matcher().match(operands);
            if (signature != null) {
                return new ResolvedFunction(name(), index, signature, deterministic, propagatesNull);
            }
        }
        throw mismatch(operands);
    }

    /** The error for operands that no overload accepts. */
    public TenonException mismatch(List<Operand> operands) {
        String given = operands.stream().map(Operand::toString).collect(Collectors.joining(", ", "(", ")"));
        return new TenonException(ErrorCode.TYPE_MISMATCH, "Cannot apply " + usage + " to " + given);
    }

    Kernel newKernel(int overload, CallSite site) {
        Kernel kernel = overloads.get(overload).kernels().apply(site);
        return guardsInfinities ? Infinities.guard(site, kernel) : kernel;
    }
}
