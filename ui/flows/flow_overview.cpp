#include "ui/flows/flow_overview.h"

#include "model/flow_fields.h"
#include "ui/flows/flow_table.h"
#include "ui/flows/flow_text.h"
#include "ui/widgets/helpers.h"

#include <QHeaderView>
#include <QPushButton>
#include <QScrollArea>
#include <QTableWidget>

namespace busbar::ui {

FlowOverview::FlowOverview(QWidget* parent)
    : QWidget(parent), m_table(newFlowTable("flows", tr("Flows"),
                                            {tr("Flow"), tr("State"), tr("Trigger"), tr("Running"), tr("Succeeded"),
                                             tr("Failed"), tr("Calls")},
                                            {190, 100, 250, 75, 90, 65}))
{
    QLabel* sentence = plainLabel(tr("A flow is a consumer or publisher that the broker runs for you, in place of a "
                                     "Logic App or an adapter: a trigger, then steps in order."),
                                  State::Muted);
    sentence->setWordWrap(true);
    m_table->hide();

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(16, 14, 16, 14);
    column->addWidget(headingLabel(tr("Flows"), 1.3));
    column->addWidget(sentence);
    column->addSpacing(6);
    column->addWidget(m_table);
    column->addSpacing(10);
    column->addWidget(headingLabel(tr("Start from a template"), 1.1));
    column->addLayout(makeTemplates());
    column->addStretch(1);
    tightLayout<QVBoxLayout>(this)->addWidget(scrolling(content));

    const auto choose = [this](const QModelIndex& index) {
        emit flowChosen(index.siblingAtColumn(0).data().toString());
    };
    connect(m_table, &QTableWidget::activated, this, choose);
    connect(m_table, &QTableWidget::clicked, this, choose);
}

QLayout* FlowOverview::makeTemplates()
{
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(8);
    grid->setColumnStretch(1, 1);
    int row = 0;
    for (const FlowTemplate& choice : flowTemplates()) {
        auto* button = named(new QPushButton(withoutMnemonics(choice.title)), "template." + choice.key, choice.title);
        button->setAccessibleDescription(choice.description);
        button->setAutoDefault(true); // So that Enter presses it.
        connect(button, &QPushButton::clicked, this, [this, flow = choice.flow] { emit templateChosen(flow); });
        QLabel* description = plainLabel(choice.description, State::Muted);
        description->setWordWrap(true);
        grid->addWidget(button, row, 0);
        grid->addWidget(description, row++, 1);
        m_firstTemplate = m_firstTemplate ? m_firstTemplate : button;
    }
    return grid;
}

void FlowOverview::showFlows(const std::vector<FlowInfo>& flows)
{
    std::vector<std::vector<FlowCell>> rows;
    for (const FlowInfo& info : flows) {
        const FlowMark mark = markOf(info);
        rows.push_back({{info.flow.name},
                        {mark.text, mark.state},
                        {summaryOf(info.flow.trigger)},
                        {formatCount(info.running)},
                        {formatCount(info.succeeded)},
                        {formatCount(info.failed)},
                        {hostsOf(info.flow).join(", ")}});
    }
    fillFlowTable(*m_table, rows);
    constexpr int mostRowsShown = 8;
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() + 2 * m_table->frameWidth() +
                            std::min(m_table->rowCount(), mostRowsShown) *
                                m_table->verticalHeader()->defaultSectionSize());
    m_table->setVisible(!flows.empty());
}

void FlowOverview::focusTemplates()
{
    findChild<QScrollArea*>()->ensureWidgetVisible(m_firstTemplate, 0, height() / 2);
    m_firstTemplate->setFocus(Qt::TabFocusReason);
}

} // namespace busbar::ui
