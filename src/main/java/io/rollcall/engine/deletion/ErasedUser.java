package io.rollcall.engine.deletion;

import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of an erased user: a digest of the id, and the position. Should Redis bring the user back, the position
 * leads to an id, and the digest says whether it is theirs.
 *
 * @param position null if the user had none, or was erased by version 1
 * @param keptBan whether their ban was to outlive the erasure
 */
public record ErasedUser(String digest, @Nullable Position position, boolean keptBan) {
    private static final Pattern NOTE = Pattern.compile("user (\\p{XDigit}{64})(?: (\\d{1,9}) (\\d{1,9}))?( ban)?");

    public boolean is(UserId user) {
        return digest.equals(digestOf(user));
    }

    public static String digestOf(UserId user) {
        return DigestUtils.sha256Hex(user.markedText());
    }

    /** Empty for a tombstone of something else. */
    static Optional<ErasedUser> parse(String note) {
        Matcher words = NOTE.matcher(note);
        if (!words.matches()) {
            return Optional.empty();
        }
        return Optional.of(new ErasedUser(
                words.group(1),
                words.group(2) == null
                        ? null
                        : new Position(Integer.parseInt(words.group(2)), Integer.parseInt(words.group(3))),
                words.group(4) != null));
    }

    String note() {
        return "user " + digest + (position == null ? "" : " " + position.segment() + " " + position.offset())
                + (keptBan ? " ban" : "");
    }
}
