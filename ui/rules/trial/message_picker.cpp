#include "ui/rules/trial/message_picker.h"

#include "ui/rules/editor/conversion.h"
#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace busbar::ui {
namespace {

struct Candidate {
    TestMessage message;
    std::array<QString, 3> cells;
};

QString destinationsOf(const rules::TopicRules& topic, const rules::Routing& routing)
{
    QStringList names;
    if (routing.unmatched) {
        names.append(MessagePicker::unmatchedWord());
    }
    for (const rules::Copy& copy : routing.copies) {
        const QString& name = topic.subscriptions()[copy.subscription].name;
        names.append(copy.failure ? MessagePicker::tr("%1 (dead letter)").arg(name) : name);
    }
    return names.join(", ");
}

std::vector<Candidate> candidatesOf(const rules::TopicRules& topic, const std::vector<RuleTest>& tests,
                                    const std::vector<TrafficRecord>& traffic)
{
    std::vector<Candidate> candidates;
    const auto add = [&](const TestMessage& test, const QString& source) {
        const rules::Routing routing = topic.route(test.message, test.arrival.value_or(topic.arrivalOf(test.message)));
        candidates.push_back({test, {source, messageSummary(test.message), destinationsOf(topic, routing)}});
    };
    for (const RuleTest& test : tests) {
        add(testMessageOf(test), MessagePicker::tr("Test: %1").arg(test.name));
    }
    for (const TrafficRecord& record : traffic) {
        const TestMessage test = testMessageOf(record, topic);
        add(test, test.origin + "   " + formatTime(record.enqueuedTime));
    }
    std::reverse(candidates.begin() + std::ssize(tests), candidates.end());
    return candidates;
}

} // namespace

class MessagePicker::Messages : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void reset(std::vector<Candidate> candidates)
    {
        beginResetModel();
        m_candidates = std::move(candidates);
        endResetModel();
    }

    const TestMessage& at(int row) const { return m_candidates.at(row).message; }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_candidates.size());
    }

    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 3; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const QString& text = m_candidates.at(index.row()).cells.at(index.column());
        if (role == Qt::ToolTipRole) {
            return plainToolTip(text);
        }
        return role == Qt::DisplayRole ? text : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation, int role) const override
    {
        const QStringList titles{MessagePicker::tr("Message"), MessagePicker::tr("Properties"),
                                 MessagePicker::tr("Would go to")};
        return role == Qt::DisplayRole ? titles.value(section) : QVariant();
    }

private:
    std::vector<Candidate> m_candidates;
};

MessagePicker::MessagePicker(Workbench& workbench, const rules::TopicRules& topic, const QString& search,
                             QWidget* parent)
    : FormDialog(tr("Pick a test message"), tr("Use this message"), parent), m_workbench(workbench),
      m_messages(new Messages(this)), m_found(new QSortFilterProxyModel(this)),
      m_search(named(new QLineEdit(search), "messageSearch", tr("Search"))),
      m_table(named(new QTableView, "pickedMessages", tr("Messages")))
{
    m_found->setSourceModel(m_messages);
    m_found->setFilterKeyColumn(-1);
    m_found->setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_found->setFilterFixedString(search);
    m_search->setPlaceholderText(tr("Search by property, value or subscription, or for \"%1\"").arg(unmatchedWord()));
    m_search->setClearButtonEnabled(true);
    m_search->addAction(icon("search", State::Muted), QLineEdit::LeadingPosition);
    m_table->setModel(m_found);
    styleTable(m_table);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    const int character = fontMetrics().averageCharWidth();
    m_table->horizontalHeader()->resizeSection(0, 22 * character);
    m_table->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
    m_table->horizontalHeader()->resizeSection(2, 36 * character);

    addContent(m_search);
    addContent(m_table, 1);
    if (workbench.peeks()) {
        addSentence(tr("These were peeked from the subscriptions and their dead letters. A rule's action may have "
                       "edited them, and a message that no rule matched is not among them."));
    } else if (workbench.traffic()->empty()) {
        addSentence(tr("Nothing has been sent to this topic since the broker started."));
    }
    resize(150 * character, 28 * fontMetrics().height());

    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_found->setFilterFixedString(text);
        keepOneSelected();
    });
    connect(m_table, &QTableView::doubleClicked, this, &MessagePicker::accept);
    new QShortcut(Qt::Key_Down, m_search, [this] { m_table->setFocus(); }, Qt::WidgetShortcut);
    keepOneSelected();
    m_describing.start([topic, tests = workbench.tests(),
                        traffic = workbench.traffic()] { return candidatesOf(topic, tests, *traffic); },
                       [this](std::vector<Candidate> candidates) {
                           m_messages->reset(std::move(candidates));
                           keepOneSelected();
                       });
}

QString MessagePicker::unmatchedWord()
{
    return tr("unmatched");
}

void MessagePicker::accept()
{
    if (const QModelIndex chosen = m_found->mapToSource(m_table->currentIndex()); chosen.isValid()) {
        m_workbench.setTestMessage(m_messages->at(chosen.row()));
        FormDialog::accept();
    }
}

void MessagePicker::keepOneSelected()
{
    m_table->selectRow(0);
    acceptButton().setEnabled(m_found->rowCount() > 0);
}

} // namespace busbar::ui
