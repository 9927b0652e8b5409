package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;

/**
 * Copies a part of a workbook in the one spelling that fastexcel reads rightly. It would otherwise take indentation for text,
 * lose some inline strings, and refuse ISO dates, empty attributes and Strict Open XML.
 */
final class PlainXml {
    private static final String RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final Set<String> WITH_TEXT = Set.of("t", "v", "f");
    private static final Set<String> TEXT_TYPES = Set.of("str", "inlineStr", "d");

    /** Phonetic guides, and conditional formats, whose number formats would take the place of the cells' own. */
    private static final Set<String> LEFT_OUT = Set.of("rPh", "dxfs");

    private final XMLStreamReader in;
    private final XMLStreamWriter out;
    private boolean isLeftOut;
    private boolean inText;
    private boolean inInlineString;
    private boolean cellIsText;

    /** An empty value is written only for text, so that a formula without its result has none. */
    private boolean valueIsDue;

    private PlainXml(XMLStreamReader in, XMLStreamWriter out) {
        this.in = in;
        this.out = out;
    }

    static void copy(InputStream from, OutputStream to) throws XMLStreamException, IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        Writer text = new BufferedWriter(new OutputStreamWriter(to, UTF_8));
        new PlainXml(
                        factory.createXMLStreamReader(from),
                        XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text))
                .copyAll();
        text.flush();
    }

    private void copyAll() throws XMLStreamException {
        while (in.hasNext()) {
            in.next();
            if (in.hasName() && LEFT_OUT.contains(in.getLocalName())) {
                isLeftOut = in.isStartElement();
            } else if (in.isStartElement() && !isLeftOut) {
                start(in.getLocalName());
            } else if (in.isEndElement() && !isLeftOut) {
                end(in.getLocalName());
            } else if (inText && in.hasText() && in.getEventType() != XMLStreamConstants.COMMENT) {
                text();
            }
        }
        out.flush();
    }

    private void start(String name) throws XMLStreamException {
        inText = WITH_TEXT.contains(name);
        if (name.equals("c")) {
            cellIsText = TEXT_TYPES.contains(requireNonNullElse(in.getAttributeValue(null, "t"), ""));
        }
        if (name.equals("v") && !cellIsText) {
            valueIsDue = true;
        } else if (!inInlineString) {
            inInlineString = name.equals("is");
            out.writeStartElement(inInlineString ? "v" : name);
            copyAttributes(name);
        }
    }

    private void copyAttributes(String element) throws XMLStreamException {
        for (int index = 0; index < in.getAttributeCount(); index++) {
            String name = in.getAttributeLocalName(index);
            String value = in.getAttributeValue(index);
            if (in.getAttributeNamespace(index) == null && !value.isEmpty()) {
                out.writeAttribute(name, name.equals("t") && TEXT_TYPES.contains(value) ? "str" : value);
            } else if (name.equals("id") && element.equals("sheet")) {
                out.writeNamespace("r", RELATIONSHIPS);
                out.writeAttribute("r", RELATIONSHIPS, name, value);
            }
        }
    }

    private void text() throws XMLStreamException {
        if (valueIsDue) {
            out.writeStartElement("v");
            valueIsDue = false;
        }
        // A reader would take a bare carriage return for a line feed.
        out.writeCharacters(in.getText().replace("\r", "_x000D_"));
    }

    private void end(String name) throws XMLStreamException {
        inText = false;
        inInlineString &= !name.equals("is");
        if (!inInlineString && !valueIsDue) {
            out.writeEndElement();
        }
        valueIsDue = false;
    }
}
