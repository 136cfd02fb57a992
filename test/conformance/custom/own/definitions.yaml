# Between them, these use every keyword that the API server acts on.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: shapes.example.com }
spec:
  group: example.com
  names: { kind: Shape, plural: shapes }
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: false
      storage: false
      schema: { openAPIV3Schema: { type: object } }
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: { specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            metadata: { type: object, properties: { name: { type: string, maxLength: 20, pattern: '^[a-z]' } } }
            status:
              type: object
              required: [phase]
              properties: { phase: { type: string, enum: [Ready] }, replicas: { type: integer } }
            spec:
              type: object
              required: [model, mode]
              properties:
                replicas: { type: integer }
                model: { type: string, minLength: 2, maxLength: 16 }
                mode: { type: string, enum: [Fast, Exact], default: Fast }
                tier: { type: integer, enum: [1, 2, 3] }
                note: { type: string, nullable: true }
                level: { type: string, nullable: true, enum: [low, high] }
                small: { type: integer, format: int32, minimum: 1, maximum: 100 }
                large: { type: integer, format: int64, minimum: 0, exclusiveMinimum: true, multipleOf: 2 }
                share: { type: number, minimum: 0.25, maximum: 2.5, exclusiveMaximum: true, multipleOf: 0.25 }
                paused: { type: boolean }
                port: { x-kubernetes-int-or-string: true, minimum: 1, maxLength: 5 }
                limits:
                  type: object
                  minProperties: 1
                  maxProperties: 3
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                    anyOf: [{ type: integer }, { type: string }]
                    pattern: '^[0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$'
                flags: { type: object, additionalProperties: true }
                weights: { type: array, minItems: 1, maxItems: 4, items: { type: integer, default: 1 } }
                gaps: { type: array, items: { type: string, nullable: true } }
                zones: { type: array, x-kubernetes-list-type: set, items: { type: string } }
                pairs:
                  type: array
                  x-kubernetes-list-type: set
                  items: { type: object, x-kubernetes-map-type: atomic, properties: { a: { type: integer }, b: { type: integer } } }
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [number, protocol]
                  items:
                    type: object
                    required: [number]
                    properties: { number: { type: integer }, protocol: { type: string, default: TCP }, name: { type: string } }
                tuning:
                  type: object
                  default: {}
                  properties: { batch: { type: integer, default: 8 }, status: { type: object, properties: { seen: { type: integer } } } }
                extra:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: { closed: { type: object, properties: { known: { type: string } } } }
                anything: { x-kubernetes-preserve-unknown-fields: true }
                rows: { type: array, x-kubernetes-preserve-unknown-fields: true, items: { type: object } }
                child: { type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true }
                source:
                  type: object
                  properties: { url: { type: string }, claim: { type: string }, secret: { type: string } }
                  oneOf: [{ required: [url] }, { required: [claim] }]
                  not: { required: [claim, secret] }
                address:
                  type: object
                  properties: { type: { type: string, default: IP }, value: { type: string } }
                  oneOf:
                    - properties: { type: { enum: [IP] }, value: { anyOf: [{ format: ipv4 }, { format: ipv6 }] } }
                    - properties: { type: { not: { enum: [IP] } } }
                window:
                  type: object
                  properties: { from: { type: integer }, to: { type: integer } }
                  anyOf: [{ required: [from] }, { required: [to] }]
                  allOf: [{ properties: { from: { minimum: 0 } } }, { properties: { to: { maximum: 100 } } }]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: services.example.com }
spec:
  group: example.com
  # A built-in kind of this name has stricter names.
  names: { kind: Service, plural: services }
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: { type: object, required: [phase], properties: { phase: { type: string, enum: [Ready] } } }
            spec:
              type: object
              properties:
                bsonobjectid: { type: string, format: bsonobjectid }
                byte: { type: string, format: byte }
                cidr: { type: string, format: cidr }
                creditcard: { type: string, format: creditcard }
                date: { type: string, format: date }
                datetime: { type: string, format: date-time }
                duration: { type: string, format: duration }
                email: { type: string, format: email }
                hexcolor: { type: string, format: hexcolor }
                hostname: { type: string, format: hostname }
                ipv4: { type: string, format: ipv4 }
                ipv6: { type: string, format: ipv6 }
                isbn: { type: string, format: isbn }
                isbn10: { type: string, format: isbn10 }
                isbn13: { type: string, format: isbn13 }
                longname: { type: string, format: k8s-long-name }
                shortname: { type: string, format: k8s-short-name }
                mac: { type: string, format: mac }
                password: { type: string, format: password }
                rgbcolor: { type: string, format: rgbcolor }
                ssn: { type: string, format: ssn }
                uri: { type: string, format: uri }
                uuid: { type: string, format: uuid }
                uuid3: { type: string, format: uuid3 }
                uuid4: { type: string, format: uuid4 }
                uuid5: { type: string, format: uuid5 }
                madeup: { type: string, format: made-up }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: pools.example.com }
spec:
  group: example.com
  names: { kind: Pool, plural: pools }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - { rule: "self.kind == 'Pool' && size(self.metadata.name) < 16", message: the name is too long }
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - rule: self.min <= self.max
                  fieldPath: .min
                  messageExpression: "'must be %d or less'.format([self.max])"
                - rule: "!has(self.namespace) || self.__namespace__ != 'a'"
                  reason: FieldValueForbidden
                - { rule: "!has(self.x__dash__ray) || self.x__dash__ray", fieldPath: "['x-ray']" }
                - rule: "self.?limits['gpu'].orValue(0) <= 8"
                  fieldPath: .limits['gpu']
                  message: at most 8
                - { rule: "has(self.owner) != has(self.team)", message: set an owner or a team }
                - { rule: "!has(self.zones) || self.zones != ['b', 'a']", message: not just a and b }
                - { rule: "!has(self.zones) || size(self.zones + ['a']) <= 3", message: three zones with a }
                - { rule: "!has(self.start) || self.start + self.lease < timestamp('2030-01-01T00:00:00Z')" }
              properties:
                min: { type: integer, default: 0 }
                max: { type: integer, default: 4 }
                namespace: { type: string, maxLength: 63 }
                x-ray: { type: boolean }
                owner: { type: string, nullable: true }
                team:
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    - { rule: self == oldSelf, message: is immutable }
                    - { rule: "oldSelf.hasValue() || self.startsWith('t')", optionalOldSelf: true }
                    - rule: '!format.dns1123Label().validate(self).hasValue()'
                      messageExpression: "self == '' ? '' : 'not a label: ' + self"
                      message: is empty
                zones: { type: array, maxItems: 8, x-kubernetes-list-type: set, items: { type: string, maxLength: 8 } }
                start: { type: string, format: date-time }
                day: { type: string, format: date, x-kubernetes-validations: [{ rule: self.getFullYear() >= 2026 }] }
                lease: { type: string, format: duration, x-kubernetes-validations: [{ rule: "self >= duration('1m')" }] }
                key: { type: string, format: byte, x-kubernetes-validations: [{ rule: size(self) == 3 }] }
                ratio: { type: number, x-kubernetes-validations: [{ rule: self * 2.0 <= 3.0 }] }
                surge:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations:
                    - rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')"
                memory:
                  type: string
                  maxLength: 20
                  x-kubernetes-validations:
                    - rule: "quantity(self).isLessThan(quantity('1Ti'))"
                limits:
                  type: object
                  maxProperties: 16
                  x-kubernetes-validations: [{ rule: 'self.all(name, size(name) > 2)', message: names are longer }]
                  additionalProperties:
                    type: integer
                    x-kubernetes-validations: [{ rule: 100 / self > 0, message: from 1 to 100 }]
                members:
                  type: array
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  x-kubernetes-validations:
                    - { rule: 'self.exists_one(m, m.leads)', message: one leads }
                    - { rule: 'self.map(m, m.weight).sum() <= 100', message: weights add up to 100 }
                    - rule: 'self.all(a, !has(a.after) || self.exists(b, b.name == a.after))'
                  items:
                    type: object
                    required: [name]
                    x-kubernetes-validations:
                      - { rule: '!has(self.after) || self.after != self.name', fieldPath: .after }
                      - { rule: self.weight >= oldSelf.weight }
                    properties:
                      name: { type: string, maxLength: 16 }
                      after: { type: string, maxLength: 16 }
                      leads: { type: boolean, default: false }
                      weight: { type: integer, default: 10 }
                child:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-validations:
                    - rule: "self.kind != 'A' && has(self.metadata.name)"
