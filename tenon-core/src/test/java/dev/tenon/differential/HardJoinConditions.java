package dev.tenon.differential;

import java.util.List;
import java.util.regex.Pattern;

/** Random conditions between two aliases of {@link HardJoinTables}, in the spellings that a join can search. None can fail. */
record HardJoinConditions(Dice dice) {
    private static final String INEQUALITIES = "<|<=|>|>=";

    /** In these templates, {@code $a} and {@code $b} are the aliases, and {@code $<} is {@code <} or {@code <=}. */
    private static final List<String> EQUALITIES = lines("""
            $a.k = $b.k
            $a.k = $b.k
            $a.k = $b.j
            $a.k = $b.j
            $a.j = $b.j
            $a.j = $b.id
            $a.k = $b.id
            $a.k + 1 = $b.j
            $a.k = $b.k AND $a.j = $b.j
            $a.p = $b.p
            upper($a.p) = upper($b.p)
            CAST($a.z AS DATE) = $b.d
            coalesce($a.k, 1) = $b.k
            $a.k IS NOT DISTINCT FROM $b.k""");

    private static final List<String> DISJUNCTIONS = lines("""
            ($a.k = $b.k OR ($a.k IS NULL AND $b.k IS NULL))
            (($a.p IS NULL AND $b.p IS NULL) OR $b.p = $a.p)
            NOT ($a.k <> $b.j OR $a.k IS NULL OR $b.j IS NULL)
            ($a.k = $b.k OR $b.k IS NULL)
            ($a.k = $b.k OR $a.k IS NULL OR $b.k IS NULL)
            ($a.k = $b.k OR $b.k IS NULL) AND ($a.j = $b.j OR $b.j IS NULL)
            ($a.k = $b.k OR $b.k = 0) AND ($b.p = '%' OR $a.p = $b.p)
            $a.k = coalesce($b.k, $a.k)
            $a.k IN ($b.k, $b.j)
            ($a.k = $b.k OR $a.k + 2 = $b.k)
            CASE WHEN $b.j > 1 THEN $a.k = $b.k ELSE $a.j = $b.id END""");

    private static final List<String> BANDS = lines("""
            $a.t BETWEEN $b.t AND $b.u
            $a.t BETWEEN $b.t - 1 AND $b.t + 2
            $b.t $< $a.t AND ($b.u IS NULL OR $a.t $< $b.u)
            $b.t $< $a.t AND $a.t $< coalesce($b.u, 99)
            $a.t $< $b.u AND $b.t $< $a.u
            $a.t $< $b.t AND $a.m $< $b.m
            $a.d BETWEEN $b.d - 2 AND $b.d
            $a.z BETWEEN $b.z AND $b.z + INTERVAL '1' HOUR
            $a.f BETWEEN $b.f - 0.1 AND $b.f + 0.3
            $a.s BETWEEN $b.p AND $b.p || 'b'
            abs($a.t - $b.t) $< 2
            abs($a.t - $b.u) $< $b.k
            abs($a.m - $b.m) $< 0.5
            abs($a.m - $b.t) BETWEEN 0.3 AND 1
            abs($a.f - $b.f) $< 0.2
            0.5 >= abs($a.x - $b.m)
            abs($a.t - $b.t) $< 1 AND abs($a.x - $b.x) $< 2
            $a.t - $b.t BETWEEN -1 AND 2
            $a.t - $b.u = 1
            $a.t + $b.t = 5
            $a.f - $b.f $< 0.1
            $a.d - $b.d BETWEEN 0 AND 3
            abs($a.d - $b.d) $< 1
            $a.z - $b.z BETWEEN INTERVAL '0' MINUTE AND INTERVAL '50' MINUTE
            date_diff('day', $a.d, $b.d) BETWEEN 1 AND 2
            abs(date_diff('hour', $a.z, $b.z)) $< 1
            date_diff('month', $a.d, $b.d) = 1
            abs(epoch($a.z) - epoch($b.z)) $< 1500""");

    private static final List<String> PATTERNS = lines("""
            $a.s LIKE $b.p || '%'
            $a.s LIKE '%' || $b.p
            $a.s LIKE '%' || $b.p || '%'
            $a.s LIKE concat($b.p, '%')
            $a.s LIKE $b.p
            $a.s LIKE $b.p || 'a%' ESCAPE 'b'
            $a.s ILIKE '%' || $b.p || '%'
            ',' || $a.s || ',' LIKE '%,' || $b.p || ',%'
            starts_with($a.s, $b.p)
            ends_with($a.s, $b.p)
            contains($a.s, $b.p)
            contains(lower($a.s), lower($b.p))
            strpos($a.s, $b.p) > 0
            position($b.p IN $a.s) = 1
            left($a.s, length($b.p)) = $b.p
            right($a.s, length($b.p)) = $b.p
            substr($a.s, 1, length($b.p)) = $b.p""");

    private static final List<String> RESIDUALS = lines("""
            $a.id <> $b.id
            $a.id < $b.id
            $a.j <> $b.j
            $a.t + $b.k > 3
            ($a.m > 1 OR $b.x < 2)""");

    private static final List<String> FILTERS = lines("""
            $a.t > 1
            $a.id % 3 <> 0
            $a.id < 3
            $a.k = 1
            $a.j IS NOT NULL
            ($a.j IS NULL OR $a.m < 2)
            $a.s LIKE 'a%'""");

    String equality(String one, String other) {
        return between(EQUALITIES, one, other);
    }

    String inequality(String one, String other) {
        String column = dice.oneOf("t|t|t|m|d|z|f|s|id|v");
        return one + "." + column + " " + dice.oneOf(INEQUALITIES) + " " + other + "." + column;
    }

    String residual(String one, String other) {
        return between(RESIDUALS, one, other);
    }

    String filter(String alias) {
        return between(FILTERS, alias, alias);
    }

    /** A condition that is more than equalities, perhaps within equal keys and with further conjuncts. */
    String structured(String one, String other) {
        return (dice.percent(35) ? equality(one, other) + " AND " : "")
                + (dice.percent(15)
                        ? String.join(" OR ", dice.several(2, 3, () -> arm(one, other)))
                                .transform(or -> "(" + or + ")")
                        : search(one, other))
                + extras(one, other);
    }

    /** Mostly nothing, or else more conjuncts, each after an AND. */
    String extras(String one, String other) {
        return (dice.percent(15) ? " AND " + residual(one, other) : "")
                + (dice.percent(15) ? " AND " + filter(dice.percent(50) ? one : other) : "");
    }

    private String arm(String one, String other) {
        return switch (dice.between(0, 4)) {
            case 0 -> filter(dice.percent(50) ? one : other);
            case 1, 2 -> equality(one, other) + extras(one, other);
            default -> search(one, other);
        };
    }

    private String search(String one, String other) {
        return dice.percent(25)
                ? inequality(one, other)
                : between(dice.pick(List.of(DISJUNCTIONS, BANDS, BANDS, PATTERNS)), one, other);
    }

    private String between(List<String> templates, String one, String other) {
        boolean swapped = dice.percent(50);
        return Pattern.compile("\\$<")
                .matcher(dice.pick(templates))
                .replaceAll(unused -> dice.oneOf("<|<="))
                .replace("$a", swapped ? other : one)
                .replace("$b", swapped ? one : other);
    }

    private static List<String> lines(String text) {
        return text.lines().toList();
    }
}
