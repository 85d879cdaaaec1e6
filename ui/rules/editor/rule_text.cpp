#include "ui/rules/editor/rule_text.h"

#include "rules/parser.h"
#include "ui/rules/editor/completion.h"
#include "ui/widgets/helpers.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QStringListModel>
#include <QToolTip>

namespace busbar::ui {
namespace {

constexpr int mostLines = 12;
constexpr qsizetype longestStyled = 4 * rules::maxTextLength; // A wrong paste must not stall the window.
constexpr std::array highlighted{Syntax::Keyword, Syntax::Name, Syntax::Text, Syntax::Number};

/// Style 0 is plain text.
long styleOf(Syntax syntax)
{
    return static_cast<long>(syntax) + 1;
}

long styleOf(rules::TokenKind kind)
{
    switch (kind) {
    case rules::TokenKind::Keyword:
        return styleOf(Syntax::Keyword);
    case rules::TokenKind::Name:
    case rules::TokenKind::BracketedName:
    case rules::TokenKind::QuotedName:
        return styleOf(Syntax::Name);
    case rules::TokenKind::String:
        return styleOf(Syntax::Text);
    case rules::TokenKind::Number:
    case rules::TokenKind::Parameter:
        return styleOf(Syntax::Number);
    default:
        return 0;
    }
}

/// Scintilla counts UTF-8 bytes where rules count UTF-16 units.
long bytesIn(const QString& text, rules::Range range)
{
    return static_cast<long>(range.of(text).toUtf8().size());
}

long positionOf(const QString& text, qsizetype offset)
{
    return bytesIn(text, {0, offset});
}

} // namespace

RuleText::RuleText(rules::Language language, const rules::Vocabulary& vocabulary, QWidget* parent)
    : CodeEditor(parent), m_language(language), m_vocabulary(vocabulary), m_choices(new QStringListModel(this)),
      m_completer(new QCompleter(m_choices, this))
{
    m_completer->setWidget(this);
    m_completer->popup()->setFont(fixedFont());
    SendScintilla(SCI_SETLEXER, SCLEX_CONTAINER);
    SendScintilla(SCI_SETHSCROLLBAR, 0);
    setExtraAscent(3);
    setExtraDescent(3);
    indicatorDefine(SquigglePixmapIndicator, ErrorIndicator);
    indicatorDefine(SquigglePixmapIndicator, WarningIndicator);
    RuleText::applyTheme();

    connect(this, &RuleText::SCN_STYLENEEDED, this, &RuleText::highlight);
    connect(this, &RuleText::textChanged, this, &RuleText::fitHeight);
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, &RuleText::complete);
    fitHeight();
}

void RuleText::replaceText(const QString& text)
{
    if (text != this->text()) {
        const qsizetype afterCursor = this->text().size() - offsetAt(SendScintilla(SCI_GETCURRENTPOS));
        const qsizetype cursor = std::max<qsizetype>(text.size() - afterCursor, 0);
        const QByteArray bytes = text.toUtf8();
        SendScintilla(SCI_TARGETWHOLEDOCUMENT);
        SendScintilla(SCI_REPLACETARGET, static_cast<uintptr_t>(bytes.size()), bytes.constData());
        select({cursor, cursor});
    }
}

void RuleText::forgetHistory()
{
    SendScintilla(SCI_EMPTYUNDOBUFFER);
}

void RuleText::underline(const std::vector<rules::Finding>& findings)
{
    const QString all = text();
    for (const int indicator : {ErrorIndicator, WarningIndicator}) {
        SendScintilla(SCI_SETINDICATORCURRENT, indicator);
        SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
    }
    m_underlined.clear();
    for (rules::Finding finding : findings) {
        if (finding.part != m_language || finding.severity == rules::Severity::Information) {
            continue;
        }
        if (finding.range.size() == 0) { // Something is missing there, so mark what stands before it.
            const qsizetype end = all.left(finding.range.begin).trimmed().isEmpty() ? all.size() : finding.range.begin;
            const std::vector<rules::Token> before = rules::tokenize(all.left(end), m_language);
            finding.range = before.empty() ? rules::Range() : before.back().range;
        }
        SendScintilla(SCI_SETINDICATORCURRENT,
                      finding.severity == rules::Severity::Error ? ErrorIndicator : WarningIndicator);
        SendScintilla(SCI_INDICATORFILLRANGE, positionOf(all, finding.range.begin), bytesIn(all, finding.range));
        m_underlined.push_back(std::move(finding));
    }
}

void RuleText::select(rules::Range range)
{
    SendScintilla(SCI_SETSEL, positionOf(text(), range.begin), positionOf(text(), range.end));
}

void RuleText::setMinimumLines(int count)
{
    m_minimumLines = count;
    fitHeight();
}

bool RuleText::isCompleting() const
{
    return m_completer->popup()->isVisible();
}

void RuleText::applyTheme()
{
    CodeEditor::applyTheme();
    for (const Syntax syntax : highlighted) {
        SendScintilla(SCI_STYLESETFORE, styleOf(syntax), syntaxColor(syntax));
    }
    setIndicatorForegroundColor(stateColor(State::Error), ErrorIndicator);
    setIndicatorForegroundColor(stateColor(State::Warning), WarningIndicator);
}

void RuleText::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Space && event->modifiers().testFlag(Qt::ControlModifier)) {
        offerCompletions(true);
        return;
    }
    constexpr std::array listKeys{Qt::Key_Tab, Qt::Key_Backtab, Qt::Key_Return, Qt::Key_Enter, Qt::Key_Escape};
    if (isCompleting() && std::ranges::count(listKeys, event->key()) > 0) {
        event->ignore(); // The completer takes what its widget leaves.
        return;
    }
    const bool narrows = isCompleting() && event->key() == Qt::Key_Backspace;
    const bool types = !event->text().isEmpty() && event->text().front().isPrint() && !isReadOnly();
    CodeEditor::keyPressEvent(event);
    if (narrows || types) {
        offerCompletions(false);
    } else if (event->key() != Qt::Key_Shift) {
        m_completer->popup()->hide();
    }
}

void RuleText::resizeEvent(QResizeEvent* event)
{
    CodeEditor::resizeEvent(event);
    QMetaObject::invokeMethod(this, &RuleText::fitHeight, Qt::QueuedConnection); // Not while the layout is at work.
}

bool RuleText::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip) {
        return CodeEditor::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const long position = SendScintilla(SCI_POSITIONFROMPOINTCLOSE, help->x(), help->y());
    QStringList messages;
    for (const rules::Finding& finding : m_underlined) {
        if (position >= 0 && offsetAt(position) >= finding.range.begin && offsetAt(position) <= finding.range.end) {
            messages.append(finding.message);
        }
    }
    QToolTip::showText(help->globalPos(), plainToolTip(messages.join('\n')), this);
    return true;
}

void RuleText::highlight()
{
    const QString all = text();
    SendScintilla(SCI_STARTSTYLING, 0);
    qsizetype styled = 0;
    for (const rules::Token& token : rules::tokenize(all.left(longestStyled), m_language)) {
        SendScintilla(SCI_SETSTYLING, bytesIn(all, {styled, token.range.begin}), 0L);
        SendScintilla(SCI_SETSTYLING, bytesIn(all, token.range), styleOf(token.kind));
        styled = token.range.end;
    }
    SendScintilla(SCI_SETSTYLING, bytesIn(all, {styled, all.size()}), 0L);
}

void RuleText::fitHeight()
{
    int shown = length() > longestStyled ? mostLines : 0;
    for (int line = 0; line < lines() && shown < mostLines; ++line) {
        shown += static_cast<int>(SendScintilla(SCI_WRAPCOUNT, line));
    }
    setVerticalScrollBarPolicy(shown < mostLines ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAsNeeded);
    setFixedHeight(std::clamp(shown, m_minimumLines, mostLines) * textHeight(0) + 2 * frameWidth() + 2);
    if (shown < mostLines) {
        setFirstVisibleLine(0);
    }
}

void RuleText::offerCompletions(bool asked)
{
    const QString all = text();
    const qsizetype cursor = offsetAt(SendScintilla(SCI_GETCURRENTPOS));
    const Completions completions = completionsAt(all, cursor, m_language, m_vocabulary);
    const bool begun = completions.word.size() > 0 || completions.areValues || all.left(cursor).endsWith('.');
    const bool finished = completions.choices.contains(completions.word.of(all), Qt::CaseInsensitive);
    QAbstractItemView* list = m_completer->popup();
    if (completions.choices.isEmpty() || (!asked && (!begun || finished))) {
        list->hide();
        return;
    }
    m_choices->setStringList(completions.choices);
    const long start = positionOf(all, completions.word.begin);
    const QPoint corner(static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0, start)),
                        static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0, start)));
    m_completer->complete({corner, QSize(list->fontMetrics().averageCharWidth() * 32, textHeight(0) + 2)});
    list->setCurrentIndex(list->model()->index(0, 0));
}

void RuleText::complete(const QString& choice)
{
    select(completionsAt(text(), offsetAt(SendScintilla(SCI_GETCURRENTPOS)), m_language, m_vocabulary).word);
    replaceSelectedText(choice);
}

qsizetype RuleText::offsetAt(long position) const
{
    return text(0, static_cast<int>(position)).size();
}

} // namespace busbar::ui
