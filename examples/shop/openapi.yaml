openapi: 3.1.0
info:
  title: Tea shop
  version: "1"
servers:
  - url: /api
security:
  - key: []

paths:
  /orders:
    get:
      operationId: listOrders
      summary: Your orders
      description: Lists the customer's orders, with their numbers and status.
      parameters:
        - $ref: "#/components/parameters/Customer"
      responses:
        "200":
          description: The orders, oldest first.
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/Order"

  /orders/{number}:
    get:
      operationId: getOrder
      summary: Your order
      description: Gives the items, total and status of one of the customer's orders.
      parameters: &one-order
        - $ref: "#/components/parameters/Customer"
        - $ref: "#/components/parameters/Number"
      responses:
        "200":
          $ref: "#/components/responses/Order"

  /orders/{number}/parcel:
    get:
      operationId: trackParcel
      summary: Your parcel
      description: Asks the carrier where an order's parcel was last seen. It takes some seconds.
      parameters: *one-order
      responses:
        "200":
          description: The order's `number`, and the place where it was `last_seen`.

  /orders/{number}/cancel:
    post:
      operationId: cancelOrder
      summary: Cancel an order
      description: Cancels an order that is still being packed.
      parameters: *one-order
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason:
                  type: string
                  maxLength: 200
                  description: Why, if the customer has said.
      responses:
        "200":
          $ref: "#/components/responses/Order"

  /stores:
    get:
      operationId: listStores
      summary: Our stores
      description: Gives the address and opening hours of each store.
      responses:
        "200":
          description: The stores.

components:
  securitySchemes:
    key:
      type: apiKey
      in: header
      name: X-Api-Key
  parameters:
    Customer:
      name: X-Customer
      in: header
      required: true
      # Citewell fills this with the visitor's verified identity, and the model never sees it.
      x-citewell-identity: true
      schema:
        type: string
    Number:
      name: number
      in: path
      required: true
      description: The order's number, such as 1001.
      schema:
        type: integer
  responses:
    Order:
      description: The order.
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/Order"
  schemas:
    Order:
      type: object
      properties:
        number:
          type: integer
        items:
          type: array
          items:
            type: string
        total:
          type: string
        status:
          enum: [packing, shipped, cancelled]
