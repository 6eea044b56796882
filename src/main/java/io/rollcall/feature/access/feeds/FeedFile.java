package io.rollcall.feature.access.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.feature.access.ip.PackedRanges;
import io.rollcall.feature.access.ip.Range;
import io.rollcall.feature.access.ip.RangePacker;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.files.bytes.TextFile;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** An uploaded feed, read to its end: its ranges, and what to tell the sender. */
public record FeedFile(PackedRanges ranges, FeedReport report) {
    private static final int WARNINGS = 100;
    private static final int START_BYTES = 64 * 1024;

    // A bad line costs many times what a good one does, and this many at the start mean the wrong file.
    private static final int BAD_LINES_TO_GIVE_UP = 100_000;

    private static final List<Range> PRIVATE_IPV4 =
            ranges("10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16");
    private static final List<Range> PRIVATE_IPV6 = ranges("::1", "fc00::/7", "fe80::/10");

    public record FeedReport(
            long accepted, long rejected, List<Rejections.Line> errors, List<Rejections.Line> warnings) {}

    /** The addresses are in {@code column} or, with null, wherever the file has them. */
    public static FeedFile read(InputStream file, @Nullable String column, long maxPackedBytes) throws IOException {
        RangePacker packer = new RangePacker();
        Rejections errors = new Rejections();
        List<Rejections.Line> warnings = new ArrayList<>();
        long accepted = 0;
        FeedEntries lines = entries(file, column == null ? null : FeedColumn.parse(column));
        while (lines.next() && (accepted > 0 || errors.count() < BAD_LINES_TO_GIVE_UP)) {
            try {
                Range range = lines.entry();
                if (range != null) {
                    packer.add(range);
                    accepted++;
                    warnIfPrivate(range, lines.number(), warnings);
                    if (lines.mayBeJoined()) {
                        warnings.add(
                                new Rejections.Line(
                                        1,
                                        "the feed is one line, and so one entry; curl -d joins lines, and --data-binary keeps them"));
                    }
                }
            } catch (BadInput e) {
                errors.add(lines.number(), e.detail());
            }
            if (packer.bytes() > maxPackedBytes) {
                throw new TooLarge(("at line %d the feed passes %d bytes, at 8 for an IPv4 entry and 32 for an IPv6"
                                + " one; split it, or raise rollcall.access.feed-size")
                        .formatted(lines.number(), maxPackedBytes));
            }
        }
        if (accepted == 0) {
            throw nothingGood(errors);
        }
        return new FeedFile(packer.pack(), new FeedReport(accepted, errors.count(), errors.first(), warnings));
    }

    private static FeedEntries entries(InputStream file, @Nullable FeedColumn column) throws IOException {
        InputStream bytes = new BufferedInputStream(file);
        bytes.mark(START_BYTES);
        String start =
                IOUtils.toString(TextFile.decoded(new ByteArrayInputStream(bytes.readNBytes(START_BYTES)), UTF_8));
        bytes.reset();
        if (FeedJson.begins(start)) {
            return new FeedJson(TextFile.decoded(bytes, UTF_8), column);
        }
        if ((column == null && FeedLines.suit(start)) || !FeedTable.suits(start)) {
            return new FeedLines(TextFile.decoded(bytes, UTF_8));
        }
        InputStream rows = new SizeLimits(FeedTable.LONGEST_ROW, Long.MAX_VALUE).limit(bytes);
        return new FeedTable(new BufferedReader(TextFile.decoded(rows, UTF_8)), column);
    }

    private static void warnIfPrivate(Range range, long line, List<Rejections.Line> warnings) {
        for (Range reserved : range.isIpv4() ? PRIVATE_IPV4 : PRIVATE_IPV6) {
            if (warnings.size() < WARNINGS && reserved.overlaps(range)) {
                String warning = "%s overlaps the private range %s, so it may match your own proxies and services";
                warnings.add(new Rejections.Line(line, warning.formatted(range, reserved)));
                return;
            }
        }
    }

    private static BadInput nothingGood(Rejections errors) {
        String cause = errors.first().stream()
                .findFirst()
                .map(first -> " (line %d: %s)".formatted(first.line(), first.detail()))
                .orElse("");
        return new BadInput(
                "no line holds an address, CIDR or range" + cause + ", so nothing changed; send plain text with"
                        + " one entry to a line, or DELETE the feed to empty it",
                Map.of("accepted", 0, "rejected", errors.count(), "errors", errors.first(), "warnings", List.of()));
    }

    private static List<Range> ranges(String... texts) {
        return Stream.of(texts).map(Range::parse).toList();
    }
}
