package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.VARCHAR;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Coercions;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vectors;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code printf} and {@code format}, which put values into a template. */
public final class FormatFunctions {
    private static final int DEFAULT_PRECISION = 6;
    private static final Pattern PRINTF = Pattern.compile(
            "%%|%(?:(?<position>\\d{1,4})\\$)?(?<flags>[-+ 0,]*)(?<width>\\d{0,5})(?:\\.(?<precision>\\d{1,3}))?l{0,2}(?<conversion>[disfexXob])|%");
    private static final Pattern BRACES = Pattern.compile(
            "\\{\\{|}}|\\{(?<position>\\d{1,4})?(?::(?:(?<fill>[^{}])?(?<align>[<>^]))?(?<flags>[+ 0]*)(?<width>\\d{0,5})(?<commas>,?)(?:\\.(?<precision>\\d{1,3}))?(?<conversion>[dsfexXob]?))?}|[{}]");
    /** How one value is written. {@code precision} is -1 if none is given, and {@code conversion} empty. */
    private record Spec(String flags, String fill, String align, int width, int precision, String conversion) {}

    private FormatFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define(
                                "printf(template, a, ...)",
                                "The values in a template of C, with `%s`, `%d`, `%f`, `%e`, `%x`, `%o` and `%b`, as in `'%-10s %,8.2f'`.")
                        .generic(FormatFunctions::signature, site -> kernel(site, PRINTF)),
                define("format(template, a, ...)", "The values in a template of Python, as in `'{:<10} {:8,.2f}'`.")
                        .generic(FormatFunctions::signature, site -> kernel(site, BRACES)));
    }

    private static @Nullable Signature signature(List<Operand> operands) {
        return operands.isEmpty()
                        || !Coercions.isImplicit(operands.get(0), VARCHAR)
                        || operands.get(0).type().isNumeric()
                ? null
                : new Signature(
                        operands.stream()
                                .map(operand -> operand.type().isNumeric() ? operand.type() : VARCHAR)
                                .toList(),
                        VARCHAR,
                        true);
    }

    private static Kernel kernel(CallSite site, Pattern syntax) {
        return arguments -> {
            BytesVector templates = arguments.bytes(0);
            TextBuilder text = arguments.newText();
            for (int row = 0; row < arguments.count(); row++) {
                if (!arguments.isNull(row)) {
                    fill(site, arguments, row, syntax.matcher(templates.string(row)), text);
                }
                text.endRow();
            }
            return arguments.result(text);
        };
    }

    private static void fill(CallSite site, Arguments arguments, int row, Matcher fields, TextBuilder text) {
        String template = arguments.bytes(0).string(row);
        int copied = 0;
        int next = 1;
        while (fields.find()) {
            text.append(template.substring(copied, fields.start()));
            copied = fields.end();
            String field = fields.group();
            if (field.length() == 1) {
                throw invalid(
                        ValueText.quoted(template) + " has a field that is not supported, at character " + copied);
            }
            if (field.length() == 2 && field.charAt(0) == field.charAt(1)) {
                text.append(field.charAt(0));
                continue;
            }
            boolean isPrintf = field.charAt(0) == '%';
            int index = fields.group("position") == null
                    ? next++
                    : Integer.parseInt(fields.group("position")) + (isPrintf ? 0 : 1);
            if (index < 1 || index >= arguments.arity()) {
                throw invalid(ValueText.quoted(template) + " has more fields than there are values");
            }
            Type type = site.parameter(index);
            text.append(written(
                    spec(fields, isPrintf, type),
                    type,
                    requireNonNull(Vectors.get(type, arguments.vector(index), row))));
        }
        text.append(template.substring(copied));
    }

    private static Spec spec(Matcher field, boolean isPrintf, Type type) {
        UnaryOperator<String> part = name -> requireNonNullElse(field.group(name), "");
        String flags = part.apply("flags") + (isPrintf ? "" : part.apply("commas"));
        String usual = isPrintf ? flags.contains("-") ? "<" : "" : type.isNumeric() ? "" : "<";
        return new Spec(
                flags,
                isPrintf ? " " : requireNonNullElse(field.group("fill"), " "),
                isPrintf ? usual : requireNonNullElse(field.group("align"), usual),
                Integer.parseInt("0" + part.apply("width")),
                Integer.parseInt(requireNonNullElse(field.group("precision"), "-1")),
                part.apply("conversion"));
    }

    private static String written(Spec spec, Type type, Object value) {
        String plain = value instanceof String text ? text : ValueText.format(type, value, ZoneOffset.UTC);
        if (spec.conversion().equals("s") || (spec.conversion().isEmpty() && !type.isNumeric())) {
            boolean isCut = spec.precision() >= 0 && spec.precision() < plain.codePointCount(0, plain.length());
            return padded(spec, isCut ? plain.substring(0, plain.offsetByCodePoints(0, spec.precision())) : plain);
        }
        if (!(value instanceof Number number)
                || !(type.isInteger() || "fe".contains(spec.conversion()))
                || (spec.precision() >= 0 && !spec.conversion().matches("[fe]"))) {
            throw invalid("A " + type + " cannot be written with the conversion '"
                    + (spec.precision() < 0 ? "" : "." + spec.precision()) + spec.conversion() + "'");
        }
        if (!Double.isFinite(number.doubleValue())) {
            return padded(spec, plain);
        }
        String digits = digits(
                spec,
                (type.isFloatingPoint() ? new BigDecimal(number.doubleValue()) : new BigDecimal(plain)).abs(),
                plain.replaceFirst("^-", ""));
        String sign = plain.startsWith("-")
                ? "-"
                : spec.flags().contains("+") ? "+" : spec.flags().contains(" ") ? " " : "";
        int zeros = spec.flags().contains("0") && spec.align().isEmpty()
                ? spec.width() - sign.length() - digits.length()
                : 0;
        return padded(spec, sign + "0".repeat(Math.max(0, zeros)) + digits);
    }

    private static String digits(Spec spec, BigDecimal magnitude, String plain) {
        int precision = spec.precision() < 0 ? DEFAULT_PRECISION : spec.precision();
        String digits = switch (spec.conversion()) {
            case "f" -> magnitude.setScale(precision, RoundingMode.HALF_EVEN).toPlainString();
            case "e" ->
                String.format(
                        Locale.ROOT,
                        "%." + precision + "e",
                        magnitude.round(new MathContext(precision + 1, RoundingMode.HALF_EVEN)));
            case "x" -> magnitude.toBigInteger().toString(16);
            case "X" -> magnitude.toBigInteger().toString(16).toUpperCase(Locale.ROOT);
            case "o" -> magnitude.toBigInteger().toString(8);
            case "b" -> magnitude.toBigInteger().toString(2);
            default -> plain;
        };
        StringBuilder grouped = new StringBuilder(digits);
        int whole = digits.split("[.e]", 2)[0].length();
        for (int at = whole - 3; at > 0 && spec.flags().contains(","); at -= 3) {
            grouped.insert(at, ',');
        }
        return grouped.toString();
    }

    private static String padded(Spec spec, String text) {
        int missing = Math.max(0, spec.width() - text.codePointCount(0, text.length()));
        int after = spec.align().equals("<") ? missing : spec.align().equals("^") ? (missing + 1) / 2 : 0;
        return spec.fill().repeat(missing - after) + text + spec.fill().repeat(after);
    }

    private static TenonException invalid(String message) {
        return new TenonException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
