"""Customers and their store credit."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.requests import ApiRequest, OrganisationRequest
from accounts.permissions import Permission
from payments.actions import credit
from payments.api.ledger import DESK, AmountField, SeenLines
from payments.models import CreditLine, Customer
from payments.queries.credit import credit_of, find_customers, usual_currency
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, ModelOutput, Search, TextField
from web.pages import Audience

api = Endpoints("Money", OrganisationRequest)
account = Endpoints("Money", ApiRequest)
CUSTOMER = "customers/<int:customer>/"


class CreditCurrency(Input):
    currency = serializers.RegexField("^[A-Z]{3}$", required=False, help_text="The latest event's by default.")


class NewCustomer(CreditCurrency):
    name = serializers.CharField(max_length=100)


class CreditAdjustment(SeenLines):
    amount = AmountField(help_text="Negative to take credit.")
    note = TextField(200)


class MergeTarget(Input):
    into = IntegerField(1, help_text="The customer who gets the credit.")


class CustomerSerializer(ModelOutput):
    organisation = serializers.CharField(source="organisation.slug")
    name = serializers.CharField()
    has_account = serializers.SerializerMethodField()

    class Meta:
        model = Customer
        fields = ["id", "organisation", "profile", "name", "has_account", "currency", "balance"]

    def get_has_account(self, customer: Customer) -> bool:
        return customer.profile.user_id is not None


class CreditLineSerializer(ModelOutput):
    by = serializers.CharField(source="actor_name")

    class Meta:
        model = CreditLine
        fields = ["id", "amount", "reason", "note", "at", "by"]


@api.get("customers/", DESK, CustomerSerializer, query=Search, paged=True)
def list_customers(request: OrganisationRequest) -> QuerySet[Customer]:
    """Those who have, or had, store credit."""
    return find_customers(request.organisation, request.query["q"])


@api.post("customers/", Permission.MANAGE_EVENT, CustomerSerializer, body=NewCustomer, creates=True)
def add_customer(request: OrganisationRequest) -> Customer:
    """Somebody without an account. If one has this name it answers with them, and if several do it fails."""
    currency = request.data.get("currency") or usual_currency(request.organisation)
    return credit.add_customer(request.actor, request.organisation, request.data["name"], currency)


@api.post("profiles/<int:profile>/credit/", Permission.MANAGE_EVENT, CustomerSerializer, body=CreditCurrency)
def open_credit(request: OrganisationRequest, profile: int) -> Customer:
    """The customer who holds this person's credit, made if need be."""
    found = get_object_or_404(request.organisation.profiles.current(), pk=profile)
    return credit.open_credit(request.actor, found, request.data.get("currency") or usual_currency(found.organisation))


@api.get(f"{CUSTOMER}lines/", DESK, CreditLineSerializer, paged=True)
def list_credit_lines(request: OrganisationRequest, customer: int) -> QuerySet[CreditLine]:
    return _customer(request, customer).lines.all()


@api.post(f"{CUSTOMER}lines/", Permission.MANAGE_EVENT, CreditLineSerializer, body=CreditAdjustment, creates=True)
def adjust_credit(request: OrganisationRequest, customer: int) -> CreditLine:
    """Taking more than the balance fails with `not_enough_credit`."""
    return credit.adjust_credit(request.actor, _customer(request, customer), **request.data)


@api.post(f"{CUSTOMER}merge/", Permission.MANAGE_EVENT, CustomerSerializer, body=MergeTarget)
def merge_customers(request: OrganisationRequest, customer: int) -> Customer:
    """Move all of this customer's credit to another, and answer with that one. Merging profiles does it too."""
    source, target = _customer(request, customer), _customer(request, request.data["into"])
    credit.merge_customers(request.actor, source, target)
    return target


@account.get("me/credit/", Audience.SIGNED_IN, CustomerSerializer, paged=True)
def list_my_credit(request: ApiRequest) -> QuerySet[Customer]:
    return credit_of(request.actor)


def _customer(request: OrganisationRequest, pk: int) -> Customer:
    return get_object_or_404(request.organisation.customers.all(), pk=pk)
