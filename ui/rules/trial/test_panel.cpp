#include "ui/rules/trial/test_panel.h"

#include "ui/rules/editor/conversion.h"
#include "ui/rules/trial/message_picker.h"
#include "ui/rules/trial/save_test_dialog.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/message_fields_editor.h"
#include "ui/widgets/property_table.h"

#include <QEvent>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QToolButton>

namespace busbar::ui {
namespace {

/// Takes no more height than its content needs.
class SnugScrollArea : public QScrollArea {
public:
    explicit SnugScrollArea(QWidget* content)
    {
        setFrameShape(NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setWidgetResizable(true);
        setWidget(content);
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (watched == widget() && (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show)) {
            setMaximumHeight(widget()->sizeHint().height());
        }
        return QScrollArea::eventFilter(watched, event);
    }
};

} // namespace

/// A sentence on a tint of its state's colour.
class TestPanel::Outcome : public QLabel {
public:
    Outcome()
    {
        setTextFormat(Qt::PlainText);
        setWordWrap(true);
        setMinimumWidth(1);
        setContentsMargins(32, 7, 8, 7);
    }

    void present(State state, const QString& text)
    {
        constexpr qsizetype longest = 240;
        m_state = state;
        setText(text.size() > longest ? text.left(longest) + "…" : text);
        update();
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        {
            QPainter painter(this);
            painter.fillRect(rect(), stateBackground(m_state));
            stateIcon(m_state).paint(&painter, 10, 7 + (fontMetrics().height() - 16) / 2, 16, 16);
        }
        QLabel::paintEvent(event);
    }

private:
    State m_state = State::Muted;
};

TestPanel::TestPanel(Workbench& workbench, const rules::TopicRules& topic, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_topic(topic), m_origin(plainLabel({}, State::Muted)),
      m_properties(named(new PropertyTable, "testProperties", tr("Properties of the test message"))),
      m_fields(new MessageFieldsEditor), m_outcome(named(new Outcome, "destinations", {})),
      m_explanation(named(new NoteList, "explanation", tr("What the rules make of the test message")))
{
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(makeHeader());
    layout->addWidget(makeMessageForm(), 1);
    layout->addWidget(m_outcome);
    layout->addWidget(m_explanation, 1);

    connect(m_properties, &PropertyTable::edited, this, &TestPanel::takeEdit);
    connect(m_fields, &MessageFieldsEditor::edited, this, &TestPanel::takeEdit);
    connect(&workbench, &Workbench::testMessageChanged, this, &TestPanel::showMessage);
    connect(m_explanation, &NoteList::chosen, this, [this](int row) {
        if (const ExplanationNotes::Source source = m_sources.at(row); source.range.size() > 0) {
            emit sourceChosen(source.part, source.range);
        }
    });
}

QWidget* TestPanel::makeHeader()
{
    QToolButton* pick = textButton("history", tr("Pick…"), tr("Pick a message from recent traffic or the saved tests"));
    pick->setObjectName("pickMessage");
    connect(pick, &QToolButton::clicked, this, [this] { pickMessage(); });
    QToolButton* save = iconButton("save", tr("Save as a rule test…"));
    save->setObjectName("saveTest");
    connect(save, &QToolButton::clicked, this, &TestPanel::saveAsTest);
    if (const QString why = m_workbench.whyNot(client::Capability::RuleTests); !why.isEmpty()) {
        save->setEnabled(false);
        save->setToolTip(plainToolTip(why));
    }
    m_origin->setObjectName("testOrigin");
    m_origin->setMinimumWidth(1);

    auto* header = new QWidget;
    m_tools = new QHBoxLayout(header);
    m_tools->setContentsMargins(10, 5, 4, 5);
    m_tools->setSpacing(0);
    m_tools->addWidget(headingLabel(tr("Test message")));
    m_tools->addSpacing(8);
    m_tools->addWidget(m_origin, 1);
    m_tools->addWidget(pick);
    m_tools->addWidget(save);
    return header;
}

QWidget* TestPanel::makeMessageForm()
{
    // One scroll bar for the fields and the table together, which is therefore as tall as its rows.
    m_properties->guessTypes(m_workbench.vocabulary());
    m_properties->setFrameShape(QFrame::NoFrame);
    m_properties->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto fitRows = [this] {
        m_properties->setFixedHeight(m_properties->horizontalHeader()->sizeHint().height() +
                                     m_properties->model()->rowCount() * m_properties->rowHeight(0));
    };
    connect(m_properties->model(), &QAbstractItemModel::rowsInserted, this, fitRows);
    connect(m_properties->model(), &QAbstractItemModel::rowsRemoved, this, fitRows);
    connect(m_properties->model(), &QAbstractItemModel::modelReset, this, fitRows);
    fitRows();
    m_fields->setContentsMargins(6, 6, 6, 4);

    auto* form = new QWidget;
    auto* layout = tightLayout<QVBoxLayout>(form);
    layout->addWidget(m_properties);
    layout->addWidget(m_fields);
    layout->addStretch();
    auto* scroller = new SnugScrollArea(form);
    connect(m_properties->selectionModel(), &QItemSelectionModel::currentChanged, scroller,
            [this, scroller](const QModelIndex& cell) {
                scroller->ensureVisible(0, m_properties->viewport()->y() + m_properties->visualRect(cell).center().y(),
                                        0, m_properties->rowHeight(0));
            });
    return scroller;
}

void TestPanel::addTool(QToolButton* button)
{
    m_tools->addWidget(button);
}

void TestPanel::showOutcome(const rules::TopicExplanation& outcome, const std::vector<rules::RulePlace>& explained)
{
    if (!m_problem.isEmpty() || !m_workbench.hasTestMessage()) {
        const QString invitation =
            tr("Add properties above, or send a message to the topic, to see where it goes and why.");
        m_outcome->present(m_problem.isEmpty() ? State::Info : State::Error,
                           m_problem.isEmpty() ? invitation : m_problem);
        m_explanation->setNotes({});
        m_explanation->setPlaceholderText({});
        return;
    }
    const std::vector<rules::Copy>& copies = outcome.routing.copies;
    const bool fails = std::ranges::any_of(copies, [](const rules::Copy& copy) { return copy.failure.has_value(); });
    const State delivery = copies.empty() ? State::Warning : State::Success;
    m_outcome->present(fails ? State::Error : delivery, outcome.summary);

    ExplanationNotes lines;
    const rules::Arrival arrival = m_workbench.testArrival();
    for (const rules::RulePlace place : explained) {
        const rules::CompiledRule& rule = m_topic.rule(place);
        lines.add(placeName(m_topic.subscriptions()[place.subscription].name, rule.name()),
                  rule.isValid() ? rules::explain(m_topic, place, m_workbench.testMessage().message, arrival)
                                 : rules::RuleExplanation{
                                       .summary = tr("It is unfinished or has an error, so it matches nothing yet.")});
    }
    m_sources = std::move(lines.sources);
    m_explanation->setNotes(std::move(lines.notes));
    m_explanation->setPlaceholderText(m_placeholder);
}

void TestPanel::setPlaceholderText(const QString& text)
{
    m_placeholder = text;
}

void TestPanel::pickMessage(const QString& search)
{
    (new MessagePicker(m_workbench, m_topic, search, this))->open();
}

void TestPanel::saveAsTest()
{
    if (m_problem.isEmpty()) {
        (new SaveTestDialog(m_workbench, m_topic, this))->open();
    } else {
        m_properties->setFocus();
    }
}

void TestPanel::showMessage()
{
    const TestMessage& test = m_workbench.testMessage();
    m_origin->setText(test.origin);
    if (!m_editing) {
        m_problem.clear();
        m_properties->setProperties(test.message.properties);
        m_fields->setMessage(test.message);
    }
}

void TestPanel::takeEdit()
{
    Message message = m_fields->message();
    try {
        message.properties = m_properties->properties();
        m_problem.clear();
    } catch (const Error& error) {
        message.properties = m_workbench.testMessage().message.properties;
        m_problem = error.message();
    }
    const QScopedValueRollback editing(m_editing, true);
    m_workbench.setTestMessage({message});
}

} // namespace busbar::ui
