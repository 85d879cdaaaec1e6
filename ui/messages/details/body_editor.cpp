#include "ui/messages/details/body_editor.h"

#include "ui/widgets/helpers.h"

#include <QApplication>
#include <Qsci/qscilexerhtml.h>
#include <Qsci/qscilexerjson.h>

namespace busbar::ui {

BodyEditor::BodyEditor(QWidget* parent) : CodeEditor(parent)
{
    named(this, "body", tr("Body"));
    SendScintilla(SCI_SETPASTECONVERTENDINGS, 0UL);        // A pasted body keeps its line ends.
    SendScintilla(SCI_SETIDLESTYLING, SC_IDLESTYLING_ALL); // Or a jump to the end would colour it all at once.
    connect(this, &QsciScintilla::textChanged, this, [this] {
        if (!isReadOnly()) {
            setFormat(body::formatByStart(text(0, std::min(length(), 64))));
        }
    });
}

void BodyEditor::setUtf8Text(const QByteArray& text)
{
    {
        const QSignalBlocker notAnEdit(isReadOnly() ? this : nullptr);
        const bool readOnly = isReadOnly();
        setReadOnly(false);
        SendScintilla(SCI_SETUNDOCOLLECTION, 0UL);
        SendScintilla(SCI_SETTEXT, text.constData());
        SendScintilla(SCI_EMPTYUNDOBUFFER);
        SendScintilla(SCI_SETUNDOCOLLECTION, 1UL);
        setReadOnly(readOnly);
    }
    setScrollWidth(1);
    emit textChanged();
}

QByteArray BodyEditor::utf8Text() const
{
    return bytes(0, length()).first(length());
}

void BodyEditor::setFormat(body::Format format)
{
    if (std::exchange(m_format, format) != format) {
        applyTheme();
    }
}

void BodyEditor::applyTheme()
{
    CodeEditor::applyTheme();
    colorTokens();
    for (const char* property : {"fold", "fold.html"}) {
        SendScintilla(SCI_SETPROPERTY, property, "1");
    }
    SendScintilla(SCI_SETPROPERTY, "fold.compact", "0");
    SendScintilla(SCI_SETPROPERTY, "lexer.xml.allow.scripts", "0");

    const bool folds = isReadOnly() && m_format != body::Format::Text && m_format != body::Format::Hex;
    const QColor paper = QApplication::palette().base().color();
    setFolding(folds ? PlainFoldStyle : NoFoldStyle);
    setFoldMarginColors(paper, paper);
    for (const auto& [marker, shape] :
         {std::pair{SC_MARKNUM_FOLDER, SC_MARK_ARROW}, {SC_MARKNUM_FOLDEROPEN, SC_MARK_ARROWDOWN}}) {
        SendScintilla(SCI_MARKERDEFINE, marker, long{shape});
        SendScintilla(SCI_MARKERSETFORE, marker, paper);
        SendScintilla(SCI_MARKERSETBACK, marker, stateColor(State::Muted));
    }
}

void BodyEditor::colorTokens()
{
    const auto color = [this](int style, Syntax syntax) {
        SendScintilla(SCI_STYLESETFORE, style, syntaxColor(syntax));
    };
    switch (m_format) {
    case body::Format::Json:
    case body::Format::Amqp:
        SendScintilla(SCI_SETLEXER, SCLEX_JSON);
        SendScintilla(SCI_SETKEYWORDS, uintptr_t{0}, "true false null");
        color(QsciLexerJSON::Property, Syntax::Name);
        color(QsciLexerJSON::String, Syntax::Text);
        color(QsciLexerJSON::IRI, Syntax::Text);
        color(QsciLexerJSON::IRICompact, Syntax::Text);
        color(QsciLexerJSON::Number, Syntax::Number);
        color(QsciLexerJSON::Keyword, Syntax::Keyword);
        break;
    case body::Format::Xml:
        SendScintilla(SCI_SETLEXER, SCLEX_XML);
        color(QsciLexerHTML::Tag, Syntax::Name);
        color(QsciLexerHTML::XMLTagEnd, Syntax::Name);
        color(QsciLexerHTML::Attribute, Syntax::Keyword);
        color(QsciLexerHTML::HTMLDoubleQuotedString, Syntax::Text);
        color(QsciLexerHTML::HTMLSingleQuotedString, Syntax::Text);
        color(QsciLexerHTML::HTMLComment, Syntax::Comment);
        break;
    case body::Format::Text:
    case body::Format::Hex:
        SendScintilla(SCI_SETLEXER, SCLEX_NULL);
        break;
    }
}

} // namespace busbar::ui
