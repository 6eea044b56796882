package io.rollcall.feature.access.feeds;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rollcall.feature.access.ip.Ip;
import io.rollcall.feature.access.ip.Range;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.errors.TooLarge;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "192.0.2.0/28",
                "\uFEFF192.0.2.0/28\r\n",
                "# \"header\r; header\r\r192.0.2.0/28\r",
                " \t192.0.2.0/28\u00a0\n\n\u001a",
                "192.0.2.0/28;SBL1",
                "192.0.2.0/28#note",
                "192.0.2.0/28 ; seen from 198.51.100.1",
                "192.0.2.0/28 - a scanner",
                "192.0.2.0/28\t-\t3",
                "\"192.0.2.0/28\",\"NL\",3\n,,\n",
                "192.0.2.0/28|scanner",
                "192.0.2.0 /28",
                "192.0.2.0-192.0.2.15",
                "192.0.2.0 - 192.0.2.15 note",
                "192.0.2.0- 192.0.2.15",
                "192.0.2.0 -192.0.2.15"
            })
    void aLineAsOperatorsWriteItGivesItsRange(String text) throws IOException {
        FeedFile file = read((text + "\n").getBytes(UTF_8));

        assertEquals(new FeedFile.FeedReport(1, 0, List.of(), List.of()), file.report());
        assertEquals(Range.parse("192.0.2.0/28"), file.ranges().find(Ip.parse("192.0.2.15")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "192.0.2.0\t192.0.2.255\t24",
                "192.0.2.0 255.255.255.0",
                "192.0.2.1, 192.0.2.2",
                "192.0.2.0/28 192.0.2.64/28",
                "192.0.2.0 \u2013 192.0.2.15",
                "192.0.2.0 - 15"
            })
    void aLineThatSaysMoreThanItsFirstColumnIsRejectedNotHalfRead(String line) throws IOException {
        FeedFile file = read(("198.51.100.1\r\n\r\n" + line).getBytes(UTF_8));

        assertEquals(List.of(3L), lines(file.report().errors()));
    }

    @Test
    void utf16AsPowerShellSavesItIsRead() throws IOException {
        assertEquals(
                2,
                read("\uFEFF192.0.2.1\r\n2001:db8::1\r\n".getBytes(UTF_16LE))
                        .report()
                        .accepted());
    }

    @Test
    void aVeryLongCommentIsPassedOver() throws IOException {
        byte[] text = ("192.0.2.1 # " + "x".repeat(3_000_000) + "\n192.0.2.2").getBytes(UTF_8);

        assertEquals(
                new FeedFile.FeedReport(2, 0, List.of(), List.of()), read(text).report());
    }

    @Test
    void privateRangesAreAcceptedWithAWarning() throws IOException {
        FeedFile file = read("192.0.2.1\n10.1.0.0/16\n0.0.0.0/0\nfd00::1\n2001:db8::/32".getBytes(UTF_8));

        assertEquals(5, file.report().accepted());
        assertEquals(List.of(2L, 3L, 4L), lines(file.report().warnings()));
    }

    @Test
    void anErrorPageIsRefusedWithItsFirstLine() {
        BadInput refusal = assertThrows(BadInput.class, () -> read("<html>\n<body>429".getBytes(UTF_8)));

        assertThat(refusal.detail(), containsString("line 1: '<html>'"));
    }

    @Test
    void aFeedPastTheLimitIsRefusedAtThatLine() {
        TooLarge refusal = assertThrows(
                TooLarge.class, () -> read("192.0.2.1\n".repeat(1000).getBytes(UTF_8)));

        assertThat(refusal.detail(), containsString("line 101"));
    }

    @Test
    void tableMayRepeatItsHeaderAndHaveCommentsAndOnlyABadAddressIsRejected() throws IOException {
        FeedFile file = read("""
            name,ip
            a,192.0.2.1
            b,192.0.2.2
            c,192.0.2.3
            # the second file,
            name,ip
            d,192.0.2.4
            e,192.0.2.300
            """.getBytes(UTF_8));

        assertEquals(4, file.report().accepted());
        assertEquals(List.of(8L), lines(file.report().errors()));
    }

    private static FeedFile read(byte[] text) throws IOException {
        return FeedFile.read(new ByteArrayInputStream(text), null, 800);
    }

    private static List<Long> lines(List<Rejections.Line> lines) {
        return lines.stream().map(Rejections.Line::line).toList();
    }
}
