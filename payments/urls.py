from django.urls import include, path

from payments.views import credit, ledger, online, prizes

app_name = "payments"

_of_an_event = [
    path("money/", ledger.takings, name="takings"),
    path("money/settle/", ledger.settle, name="settle"),
    path("money/refund-online/", online.refund_all_online, name="refund_all_online"),
    path("money/ledger.<slug:extension>", ledger.export, name="export"),
    path("money/lines/<int:line>/correct/", ledger.correct, name="correct"),
    path("money/<int:number>/", ledger.entry_ledger, name="entry"),
    path("money/<int:number>/pay/", ledger.pay, name="pay"),
    path("money/<int:number>/refund/", ledger.refund, name="refund"),
    path("money/<int:number>/price/", ledger.choose_price, name="choose_price"),
    path("money/<int:number>/receipt/", ledger.receipt, name="receipt"),
    path("desk/<int:number>/paid/", ledger.mark, name="mark"),
    path("receipt/", ledger.own_receipt, name="own_receipt"),
    path("receipt/pay-with-credit/", ledger.pay_with_credit, name="pay_with_credit"),
    path("receipt/pay-online/", online.pay_online, name="pay_online"),
    path("money/<int:number>/refund-online/", online.refund_online, name="refund_online"),
    path("payouts/", prizes.payouts, name="payouts"),
    path("payouts/split/", prizes.split, name="split"),
    path("payouts/<int:number>/", prizes.hand_over, name="hand_over"),
    path("payouts/<int:number>/undo-split/", prizes.undo_split, name="undo_split"),
    path("settings/prices/", prizes.price_settings, name="prices"),
    path("settings/prices/<int:price>/remove/", prizes.remove_price, name="remove_price"),
    path("settings/prizes/", prizes.prize_settings, name="prizes"),
    path("settings/prizes/<int:prize>/remove/", prizes.remove_prize, name="remove_prize"),
]
_of_an_organisation = [
    path("", credit.customers, name="customers"),
    path("customers/", credit.add_customer, name="add_customer"),
    path("customers/<int:customer>/", credit.customer_ledger, name="customer"),
    path("customers/<int:customer>/adjust/", credit.adjust, name="adjust"),
    path("customers/<int:customer>/merge/", credit.merge, name="merge"),
    path("profiles/<int:profile>/", credit.open_credit, name="open_credit"),
    path("stripe/", online.stripe_settings, name="stripe"),
    path("stripe/webhook/", online.webhook, name="stripe_webhook"),
    path("ledger.<slug:extension>", credit.export, name="organisation_export"),
]

urlpatterns = [
    path("events/<slug:event>/", include(_of_an_event)),
    path("organisations/<slug:organisation>/money/", include(_of_an_organisation)),
]
