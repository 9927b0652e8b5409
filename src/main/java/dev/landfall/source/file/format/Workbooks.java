package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.util.Names;
import dev.landfall.util.TempFolder;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/**
 * Opens Excel workbooks with fastexcel, by way of a plainer copy. It would otherwise take the indentation and the phonetic
 * guides of inline strings for text, and refuse ISO dates, empty attributes and Strict Open XML.
 */
final class Workbooks {
    /** A workbook's texts are in one list, which must be held in memory. */
    private static final long MOST_TEXT_BYTES = 64L << 20;

    private static final String RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final Pattern SHEET_OR_WORKBOOK =
            Pattern.compile("(?i)(.*/)?(worksheets/[^/]*|(sheet|workbook)[^/]*)\\.xml");
    private static final Set<String> WITH_TEXT = Set.of("t", "v", "f");

    private Workbooks() {}

    static Path plainCopy(Path file, TempFolder temp) throws IOException {
        Path copy = temp.newFile();
        try (ZipFile zip = new ZipFile(file.toFile());
                ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            measure(zip, Files.size(file));
            if (zip.getEntry("xl/workbook.bin") != null || zip.getEntry("mimetype") != null) {
                throw new BadFileException("This is an .xlsb or OpenDocument file. Save it as .xlsx.");
            }
            out.setLevel(Deflater.NO_COMPRESSION);
            for (ZipEntry part : zip.stream().toList()) {
                String name = part.getName().replace('\\', '/');
                out.putNextEntry(new ZipEntry(name));
                try (InputStream in = zip.getInputStream(part)) {
                    if (SHEET_OR_WORKBOOK.matcher(name).matches()) {
                        copyPlainly(in, out);
                    } else {
                        in.transferTo(out);
                    }
                }
            }
        } catch (ZipException | EOFException | XMLStreamException e) {
            throw isOfficeBinary(file)
                    ? new BadFileException("It has a password, or is an old .xls file. Save it as .xlsx without one.")
                    : damaged(0);
        }
        return copy;
    }

    private static boolean isOfficeBinary(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return HexFormat.of().formatHex(in.readNBytes(4)).equals("d0cf11e0");
        }
    }

    /** Unpacks every part once, since the sizes that a zip states need not be true. */
    private static void measure(ZipFile zip, long packedBytes) throws IOException {
        long total = 0;
        for (ZipEntry part : zip.stream().toList()) {
            long bytes = Limits.unpack(zip.getInputStream(part), OutputStream.nullOutputStream(), packedBytes);
            total += bytes;
            Limits.checkRatio(total, packedBytes);
            if (bytes > MOST_TEXT_BYTES && part.getName().contains("sharedStrings")) {
                throw new BadFileException("The workbook has over 64 MiB of distinct text. Save it as CSV.");
            }
        }
    }

    private static void copyPlainly(InputStream from, OutputStream to) throws XMLStreamException, IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLStreamReader in = factory.createXMLStreamReader(from);
        Writer text = new BufferedWriter(new OutputStreamWriter(to, UTF_8));
        XMLStreamWriter out = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        boolean inText = false;
        boolean inGuide = false;
        while (in.hasNext()) {
            in.next();
            if (in.hasName() && in.getLocalName().equals("rPh")) {
                inGuide = in.isStartElement();
            } else if (in.isStartElement() && !inGuide) {
                inText = WITH_TEXT.contains(in.getLocalName());
                copyStart(in, out);
            } else if (in.isEndElement() && !inGuide) {
                inText = false;
                out.writeEndElement();
            } else if (inText && in.hasText() && in.getEventType() != XMLStreamConstants.COMMENT) {
                // A reader would take a bare carriage return for a line feed.
                out.writeCharacters(in.getText().replace("\r", "_x000D_"));
            }
        }
        out.flush();
        text.flush();
    }

    private static void copyStart(XMLStreamReader in, XMLStreamWriter out) throws XMLStreamException {
        out.writeStartElement(in.getLocalName());
        for (int index = 0; index < in.getAttributeCount(); index++) {
            String name = in.getAttributeLocalName(index);
            String value = in.getAttributeValue(index);
            if (in.getAttributeNamespace(index) == null && !value.isEmpty()) {
                out.writeAttribute(name, name.equals("t") && value.equals("d") ? "str" : value);
            } else if (name.equals("id") && in.getLocalName().equals("sheet")) {
                out.writeNamespace("r", RELATIONSHIPS);
                out.writeAttribute("r", RELATIONSHIPS, name, value);
            }
        }
    }

    /** Small exporters write no styles. */
    static ReadableWorkbook open(Path copy) throws IOException {
        try (ZipFile zip = new ZipFile(copy.toFile())) {
            boolean styled =
                    zip.stream().anyMatch(part -> Names.fold(part.getName()).matches(".*styles[^/]*\\.xml"));
            return new ReadableWorkbook(copy.toFile(), new ReadingOptions(styled, true));
        }
    }

    static BadFileException damaged(long line) {
        return new BadFileException(line, "This is not a whole .xlsx workbook. Save it again in that format.");
    }
}
