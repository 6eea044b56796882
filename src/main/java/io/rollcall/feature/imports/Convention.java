package io.rollcall.feature.imports;

import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which of two ways of writing a file uses, where some cells fit both: the order of day and month, or the decimal mark.
 * The request may say, or any cell of the file may prove it.
 */
final class Convention<E extends Enum<E>> {
    private final Ask ask;
    private final @Nullable E given;
    private final Map<E, String> proofs = new LinkedHashMap<>();
    private @Nullable E proven;
    private @Nullable String firstOpen;

    Convention(Ask ask, @Nullable E given) {
        this.ask = ask;
        this.given = given;
    }

    @Nullable
    E given() {
        return given;
    }

    /** Null while nothing has settled it. */
    @Nullable
    E known() {
        return given != null ? given : proven;
    }

    /** @param cell which cell can be read only in this way, and where it stands */
    void prove(E way, Supplier<String> cell) {
        if (way != proven) {
            proofs.computeIfAbsent(way, first -> cell.get());
            proven = proven == null ? way : proven;
        }
    }

    /** Notes that a cell fits both ways. */
    void need(Supplier<String> cell) {
        if (firstOpen == null) {
            firstOpen = cell.get();
        }
    }

    boolean isNeeded() {
        return firstOpen != null;
    }

    /** Refuses if the file has used both ways. */
    void requireOne() {
        if (given == null && proofs.size() > 1) {
            throw refusal(String.join(", but ", proofs.values()));
        }
    }

    /** At the file's end, refuses if a cell fits both ways, and nothing has settled it. */
    void requireKnown() {
        if (isNeeded() && known() == null) {
            throw refusal(firstOpen + ", and nothing in the file tells which");
        }
    }

    private BadInput refusal(String why) {
        return ask.refusal("%s; pass %s"
                .formatted(
                        why,
                        ask.choices().stream()
                                .map(choice -> ask.parameter() + "=" + choice)
                                .collect(Collectors.joining(" or "))));
    }
}
