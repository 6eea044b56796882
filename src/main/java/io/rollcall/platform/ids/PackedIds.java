package io.rollcall.platform.ids;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;

/** An id as the dictionary stores it: a type tag, then the fewest bytes that give the same text back. */
public final class PackedIds {
    private static final byte NUMBER = 'n';
    private static final byte UUID_BYTES = 'u';
    private static final byte LOWER_HEX = 'x';
    private static final byte UPPER_HEX = 'X';
    private static final byte TEXT = 't';
    private static final byte ANONYMOUS = 'a';
    private static final int SHORTEST_DIGEST = 16;

    private PackedIds() {}

    public static byte[] pack(UserId user) {
        if (user instanceof UserId.Numeric number) {
            return ByteBuffer.allocate(9).put(NUMBER).putLong(number.value()).array();
        }
        if (user instanceof UserId.Anonymous visitor) {
            return tagged(ANONYMOUS, pack(visitor.id()));
        }
        String text = user.text();
        if (isUuid(text)) {
            UUID uuid = UUID.fromString(text);
            return ByteBuffer.allocate(17)
                    .put(UUID_BYTES)
                    .putLong(uuid.getMostSignificantBits())
                    .putLong(uuid.getLeastSignificantBits())
                    .array();
        }
        if (isDigest(text, 'a')) {
            return tagged(LOWER_HEX, HexFormat.of().parseHex(text));
        }
        return isDigest(text, 'A')
                ? tagged(UPPER_HEX, HexFormat.of().parseHex(text))
                : tagged(TEXT, text.getBytes(UTF_8));
    }

    public static UserId unpack(byte[] packed) {
        ByteBuffer body = ByteBuffer.wrap(packed, 1, packed.length - 1);
        return switch (packed[0]) {
            case NUMBER -> new UserId.Numeric(body.getLong());
            case UUID_BYTES -> new UserId.Textual(new UUID(body.getLong(), body.getLong()).toString());
            case LOWER_HEX -> new UserId.Textual(HexFormat.of().formatHex(packed, 1, packed.length));
            case UPPER_HEX -> new UserId.Textual(HexFormat.of().withUpperCase().formatHex(packed, 1, packed.length));
            case TEXT -> new UserId.Textual(new String(packed, 1, packed.length - 1, UTF_8));
            case ANONYMOUS -> new UserId.Anonymous(unpack(Arrays.copyOfRange(packed, 1, packed.length)));
            default -> throw new IllegalArgumentException("Unknown kind of packed id: " + packed[0]);
        };
    }

    public static boolean isUuid(String text) {
        if (text.length() != 36) {
            return false;
        }
        for (int i = 0; i < 36; i++) {
            boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
            if (dash ? text.charAt(i) != '-' : !HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDigest(String text, char ten) {
        return text.length() >= SHORTEST_DIGEST
                && text.length() % 2 == 0
                && text.chars().allMatch(c -> (c >= '0' && c <= '9') || (c >= ten && c < ten + 6));
    }

    private static byte[] tagged(byte tag, byte[] body) {
        return ByteBuffer.allocate(1 + body.length).put(tag).put(body).array();
    }
}
